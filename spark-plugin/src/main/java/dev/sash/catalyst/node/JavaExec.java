package dev.sash.catalyst.node;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** A physical operator written in Java. */
public abstract class JavaExec extends SparkPlan implements JavaProduct {
  private static final long serialVersionUID = 1L;

  private final List<Object> elements;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaExec(Object... elements) {
    this.elements = JavaProduct.checked(getClass(), elements);
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return JavaProduct.equal(this, other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
