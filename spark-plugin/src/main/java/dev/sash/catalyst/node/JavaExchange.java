package dev.sash.catalyst.node;

import dev.sash.catalyst.shim.major.ShuffleBase;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shuffle written in Java. */
public abstract class JavaExchange extends ShuffleBase implements JavaProduct {

  private final List<Object> elements;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaExchange(Object... elements) {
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
