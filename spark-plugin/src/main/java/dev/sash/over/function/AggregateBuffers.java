package dev.sash.over.function;

import dev.sash.catalyst.Merges;
import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * The buffers of declarative aggregates, side by side in one row, and Spark's expressions on it.
 */
final class AggregateBuffers {
  private final List<Call> calls;
  private final List<Integer> offsets = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();

  AggregateBuffers(List<Call> calls) {
    this.calls = calls;
    for (Call call : calls) {
      offsets.add(types.size());
      attributes(call).forEach(attribute -> types.add(attribute.dataType()));
    }
  }

  List<DataType> types() {
    return types;
  }

  /**
   * Where the buffer of one of the calls starts, or for the number of calls, where the last ends.
   */
  int offset(int call) {
    return call < calls.size() ? offsets.get(call) : types.size();
  }

  List<Expression> initial() {
    return collect(call -> Scala.list(function(call).initialValues()), call -> List.of());
  }

  /** Reads the buffer joined with an input row. */
  List<Expression> update(Seq<Attribute> input) {
    return collect(AggregateBuffers::filteredUpdates, call -> Scala.list(input));
  }

  /**
   * Reads two buffers, joined in row order, from where the call's part of the first one starts. So
   * it is the same for all calls of a function.
   */
  List<Expression> merge(int call) {
    DeclarativeAggregate function = function(calls.get(call));
    Map<ExprId, Integer> ordinals = new HashMap<>();
    number(attributes(calls.get(call)), 0, ordinals);
    number(Scala.list(function.inputAggBufferAttributes()), types.size(), ordinals);
    return Merges.of(function).stream().map(merge -> bind(merge, ordinals)).toList();
  }

  /** One result for each call. */
  List<Expression> evaluate() {
    return collect(call -> List.of(function(call).evaluateExpression()), call -> List.of());
  }

  private List<Expression> collect(
      Function<Call, List<Expression>> expressions, Function<Call, List<Attribute>> joined) {
    List<Expression> bound = new ArrayList<>();
    for (int call = 0; call < calls.size(); call++) {
      Map<ExprId, Integer> ordinals = ordinals(call);
      number(joined.apply(calls.get(call)), types.size(), ordinals);
      expressions.apply(calls.get(call)).forEach(each -> bound.add(bind(each, ordinals)));
    }
    return bound;
  }

  private Map<ExprId, Integer> ordinals(int call) {
    Map<ExprId, Integer> ordinals = new HashMap<>();
    number(attributes(calls.get(call)), offset(call), ordinals);
    return ordinals;
  }

  private static void number(
      List<? extends Attribute> attributes, int from, Map<ExprId, Integer> ordinals) {
    for (int index = 0; index < attributes.size(); index++) {
      ordinals.put(attributes.get(index).exprId(), from + index);
    }
  }

  private static Expression bind(Expression expression, Map<ExprId, Integer> ordinals) {
    return expression.transformUp(
        Scala.rule(
            node ->
                node instanceof AttributeReference attribute
                    ? new BoundReference(
                        Objects.requireNonNull(ordinals.get(attribute.exprId())),
                        attribute.dataType(),
                        attribute.nullable())
                    : node));
  }

  private static List<Expression> filteredUpdates(Call call) {
    List<Expression> updates = Scala.list(function(call).updateExpressions());
    List<AttributeReference> buffer = attributes(call);
    return call.filter()
        .map(
            filter ->
                IntStream.range(0, updates.size())
                    .<Expression>mapToObj(
                        index -> new If(filter, updates.get(index), buffer.get(index)))
                    .toList())
        .orElse(updates);
  }

  private static List<AttributeReference> attributes(Call call) {
    return Scala.list(function(call).aggBufferAttributes());
  }

  private static DeclarativeAggregate function(Call call) {
    return (DeclarativeAggregate) call.function();
  }
}
