package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Merges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.NoOp$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * The buffers of some aggregates side by side in one row, as Spark lays them out, and the
 * declarative ones' expressions bound to that row. The others' places hold {@code NoOp}.
 */
public final class BufferLayout {
  private final List<FilteredAggregate> aggregates;
  private final List<Attribute> input;
  private final List<Integer> offsets = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();

  BufferLayout(List<FilteredAggregate> aggregates, Seq<Attribute> input) {
    this.aggregates = List.copyOf(aggregates);
    this.input = Scala.list(input);
    for (int index = 0; index < aggregates.size(); index++) {
      offsets.add(types.size());
      fields(index).forEach(field -> types.add(field.dataType()));
    }
    offsets.add(types.size());
  }

  /** The fields of a stored buffer. */
  public List<DataType> types() {
    return types;
  }

  /** Where an aggregate's fields start, or for the number of aggregates, where the last's end. */
  public int offset(int aggregate) {
    return offsets.get(aggregate);
  }

  List<Expression> initial() {
    return byField(index -> Scala.list(declarative(index).initialValues()));
  }

  /** Reads the buffer joined with an input row. */
  List<Expression> update() {
    return byField(
        index -> {
          Expression filter = aggregates.get(index).filter();
          List<Expression> updates = Scala.list(declarative(index).updateExpressions());
          List<AttributeReference> fields = fields(index);
          return IntStream.range(0, updates.size())
              .mapToObj(
                  field ->
                      filter == null
                          ? updates.get(field)
                          : new If(filter, updates.get(field), fields.get(field)))
              .map(update -> bind(update, fields, offset(index), input, types.size()))
              .toList();
        });
  }

  /** Reads the buffer joined with a later one. */
  List<Expression> merge() {
    return byField(index -> merge(index, offset(index)));
  }

  /** The same without the care that {@link Merges} takes of empty buffers. */
  List<Expression> sparksMerge() {
    return byField(
        index ->
            bindMerge(Scala.list(declarative(index).mergeExpressions()), index, offset(index)));
  }

  /**
   * One declarative aggregate's merge. It reads two joined buffers in which the aggregate's fields
   * start at {@code offset}, so with 0 it is the same for all calls of a function.
   */
  public List<Expression> merge(int aggregate, int offset) {
    return bindMerge(Merges.of(declarative(aggregate)), aggregate, offset);
  }

  private List<Expression> bindMerge(List<Expression> merges, int aggregate, int offset) {
    List<AttributeReference> later = Scala.list(declarative(aggregate).inputAggBufferAttributes());
    return merges.stream()
        .map(merge -> bind(merge, fields(aggregate), offset, later, types.size() + offset))
        .toList();
  }

  /** Reads a stored buffer, but for the fields that hold a serialised object. */
  List<Expression> restore() {
    List<Expression> copies = new ArrayList<>();
    for (int index = 0; index < aggregates.size(); index++) {
      for (int field = offset(index); field < offset(index + 1); field++) {
        copies.add(
            function(index) instanceof TypedImperativeAggregate<?>
                ? NoOp$.MODULE$
                : new BoundReference(field, types.get(field), true));
      }
    }
    return copies;
  }

  /** One result for each aggregate. */
  List<Expression> evaluate() {
    return IntStream.range(0, aggregates.size())
        .mapToObj(
            index ->
                function(index) instanceof DeclarativeAggregate function
                    ? bind(function.evaluateExpression(), fields(index), offset(index), input, 0)
                    : NoOp$.MODULE$)
        .toList();
  }

  /**
   * Binds to an input row alone. Columns that the input lacks stay, as a merge never reads them.
   */
  Expression bindToInput(Expression expression) {
    return bind(expression, List.of(), 0, input, 0);
  }

  private List<Expression> byField(IntFunction<List<Expression>> ofDeclarative) {
    List<Expression> expressions = new ArrayList<>();
    for (int index = 0; index < aggregates.size(); index++) {
      expressions.addAll(
          function(index) instanceof DeclarativeAggregate
              ? ofDeclarative.apply(index)
              : Collections.nCopies(fields(index).size(), NoOp$.MODULE$));
    }
    return expressions;
  }

  /** Each aggregate is bound alone, because equal ones may share their buffers' attributes. */
  private static Expression bind(
      Expression expression,
      List<? extends Attribute> own,
      int ownOffset,
      List<? extends Attribute> joined,
      int joinedOffset) {
    Map<ExprId, BoundReference> references = new HashMap<>();
    number(joined, joinedOffset, references);
    number(own, ownOffset, references);
    return expression.transformUp(
        Scala.rule(
            node -> {
              if (node instanceof BoundReference bound) {
                return new BoundReference(
                    joinedOffset + bound.ordinal(), bound.dataType(), bound.nullable());
              }
              return node instanceof AttributeReference column
                      && references.containsKey(column.exprId())
                  ? references.get(column.exprId())
                  : node;
            }));
  }

  private static void number(
      List<? extends Attribute> columns, int from, Map<ExprId, BoundReference> references) {
    for (int index = 0; index < columns.size(); index++) {
      Attribute column = columns.get(index);
      references.put(
          column.exprId(), new BoundReference(from + index, column.dataType(), column.nullable()));
    }
  }

  private AggregateFunction function(int aggregate) {
    return aggregates.get(aggregate).function();
  }

  private DeclarativeAggregate declarative(int aggregate) {
    return (DeclarativeAggregate) function(aggregate);
  }

  private List<AttributeReference> fields(int aggregate) {
    return Scala.list(function(aggregate).aggBufferAttributes());
  }
}
