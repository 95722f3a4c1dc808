package dev.sash.catalyst.expression;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.package$;
import scala.collection.immutable.Seq;

/** Small pieces of Catalyst that the operator builds its projections from. */
public final class Projections {
  private Projections() {}

  public static Expression bind(Expression expression, Seq<Attribute> input) {
    return BindReferences.bindReference(expression, package$.MODULE$.AttributeSeq(input), false);
  }

  /** Every column of the input, bound. */
  public static List<Expression> references(Seq<Attribute> input) {
    List<Attribute> columns = Scala.list(input);
    return IntStream.range(0, columns.size())
        .<Expression>mapToObj(
            ordinal ->
                new BoundReference(
                    ordinal, columns.get(ordinal).dataType(), columns.get(ordinal).nullable()))
        .toList();
  }

  /** The value where the condition holds, and null elsewhere. */
  public static Expression when(Optional<Expression> condition, Expression value) {
    return condition
        .<Expression>map(test -> new If(test, value, Literal.create(null, value.dataType())))
        .orElse(value);
  }

  public static BaseOrdering ordering(List<Expression> keys, Seq<Attribute> input) {
    return RowOrdering.create(Scala.seq(keys.stream().map(Columns::ascending).toList()), input);
  }

  public static MutableProjection projection(List<? extends Expression> bound) {
    return MutableProjection.create(Scala.<Expression>seq(bound));
  }
}
