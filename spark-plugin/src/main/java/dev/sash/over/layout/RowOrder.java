package dev.sash.over.layout;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.function.Traits;
import dev.sash.over.call.Call;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import scala.collection.immutable.Seq;

/** Which functions give the same value however their rows are ordered, rounding aside. */
public final class RowOrder {
  private RowOrder() {}

  /** The first aggregate among these whose value can depend on the order of its rows. */
  public static Optional<Expression> heededByAggregate(Seq<Expression> expressions) {
    return parts(expressions)
        .filter(part -> part instanceof AggregateFunction && !Traits.of(part).ignoresOrder())
        .findFirst();
  }

  /** The first function among these whose value can depend on the place of its row, or on luck. */
  public static Optional<Expression> heededByValue(Seq<Expression> expressions) {
    return parts(expressions)
        .filter(part -> !part.deterministic() && part.children().forall(Expression::deterministic))
        .findFirst();
  }

  /** The first of these calls whose values can depend on the order of rows with equal keys. */
  public static Optional<Call> heededAmongTies(Seq<NamedExpression> results) {
    return Call.in(Scala.list(results)).stream().filter(RowOrder::heedsTies).findFirst();
  }

  private static boolean heedsTies(Call call) {
    if (call.kind().ranksPeersAlike()) {
      return false;
    }
    return !call.traits().ignoresOrder() || (call.frame().byRows() && !call.isOverWholePartition());
  }

  private static Stream<Expression> parts(Seq<Expression> expressions) {
    return Scala.list(expressions).stream().flatMap(Columns::descendants);
  }
}
