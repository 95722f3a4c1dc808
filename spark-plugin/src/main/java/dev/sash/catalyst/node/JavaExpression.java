package dev.sash.catalyst.node;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An expression written in Java. Trait initialisers do not run: override {@code nodePatterns}. */
public abstract class JavaExpression extends Expression implements JavaProduct, Serializable {

  private final List<Object> elements;

  /** TreeNode is not serialisable, so an executor would not get its own copy of this. */
  private final Origin place = super.origin();

  /** Pass every argument of the one public constructor, in order. */
  protected JavaExpression(Object... elements) {
    this.elements = JavaProduct.checked(getClass(), elements);
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  /**
   * Its arguments that are expressions. A node that keeps some in a list overrides both methods.
   */
  @Override
  public Seq<Expression> children() {
    return elementsOf(Expression.class);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> replacements) {
    return makeCopy(elementsWith(Expression.class, replacements));
  }

  @Override
  public final Origin origin() {
    return place;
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
