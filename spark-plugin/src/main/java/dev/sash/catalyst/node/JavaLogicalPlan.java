package dev.sash.catalyst.node;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A logical operator written in Java. Its children are those of its arguments that are plans. Trait
 * initialisers do not run: override {@code nodePatterns}.
 */
public abstract class JavaLogicalPlan extends LogicalPlan implements JavaProduct, Serializable {

  private final List<Object> elements;
  private final Seq<LogicalPlan> children;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaLogicalPlan(Object... elements) {
    this.elements = JavaProduct.checked(getClass(), elements);
    this.children = elementsOf(LogicalPlan.class);
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return children;
  }

  @Override
  public final LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> replacements) {
    return makeCopy(elementsWith(LogicalPlan.class, replacements));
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
