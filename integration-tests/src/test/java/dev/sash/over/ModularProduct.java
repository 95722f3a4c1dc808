package dev.sash.over;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaProduct;
import dev.sash.function.HasTraits;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An aggregate that Sash has never heard of: the product of some BIGINTs, modulo a prime. */
public final class ModularProduct extends DeclarativeAggregate implements HasTraits, JavaProduct {
  private static final long serialVersionUID = 1L;

  private final Expression value;
  private final boolean hasRow;
  private final AttributeReference product =
      (AttributeReference) Columns.fresh("product", DataTypes.LongType, false);

  public ModularProduct(Expression value, boolean hasRow) {
    this.value = value;
    this.hasRow = hasRow;
  }

  /** As {@code modular_product}, with a row that says how it merges or with one that does not. */
  public static SparkSession register(SparkSession spark, boolean hasRow) {
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            "modular_product",
            arguments -> new ModularProduct(arguments.head(), hasRow),
            "java_udf");
    return spark;
  }

  @Override
  public Traits traits() {
    return hasRow
        ? new Traits(Kind.OTHER_AGGREGATE, Traits.Merge.ANY_ORDER, Traits.Flag.SMALL_BUFFER)
        : new Traits(Kind.OTHER_AGGREGATE, Traits.Merge.NONE);
  }

  @Override
  public Seq<AttributeReference> aggBufferAttributes() {
    return Scala.seqOf(product);
  }

  @Override
  public Seq<Expression> initialValues() {
    return Scala.seqOf(new Literal(1L, DataTypes.LongType));
  }

  @Override
  public Seq<Expression> updateExpressions() {
    return times(value);
  }

  @Override
  public Seq<Expression> mergeExpressions() {
    return times(inputAggBufferAttributes().head());
  }

  private Seq<Expression> times(Expression factor) {
    return Scala.seqOf(
        new Remainder(new Multiply(product, factor), new Literal(1_000_003L, DataTypes.LongType)));
  }

  @Override
  public Expression evaluateExpression() {
    return product;
  }

  @Override
  public DataType dataType() {
    return DataTypes.LongType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seqOf(value);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new ModularProduct(children.head(), hasRow);
  }

  @Override
  public List<Object> elements() {
    return List.of(value, hasRow);
  }

  @Override
  public boolean equals(Object other) {
    return JavaProduct.equal(this, other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
