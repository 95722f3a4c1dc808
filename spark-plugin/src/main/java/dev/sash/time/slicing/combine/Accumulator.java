package dev.sash.time.slicing.combine;

import dev.sash.catalyst.Merges;
import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.NoOp$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import scala.collection.immutable.Seq;

/**
 * The buffers of some aggregate functions, of any of Spark's three kinds. It merges and gives
 * buffers in the form in which Spark shuffles them, so no two accumulators ever share an object.
 */
final class Accumulator {
  private record Imperative(ImperativeAggregate function, int result) {}

  private final List<Imperative> imperatives = new ArrayList<>();
  private final InternalRow buffers;
  private final InternalRow results;
  private final JoinedRow both = new JoinedRow();
  private final MutableProjection initialise;
  private final MutableProjection merge;
  private final MutableProjection evaluate;
  private final UnsafeProjection store;

  Accumulator(List<AggregateFunction> functions) {
    List<DataType> types =
        functions.stream()
            .flatMap(function -> Scala.list(function.aggBufferAttributes()).stream())
            .map(Attribute::dataType)
            .toList();
    List<Expression> initialValues = new ArrayList<>();
    List<Expression> merges = new ArrayList<>();
    List<Expression> evaluations = new ArrayList<>();
    for (AggregateFunction function : functions) {
      int offset = merges.size();
      if (function instanceof DeclarativeAggregate declarative) {
        initialValues.addAll(Scala.list(declarative.initialValues()));
        for (Expression each : Merges.of(declarative)) {
          merges.add(bound(each, function, offset, types.size()));
        }
        evaluations.add(bound(declarative.evaluateExpression(), function, offset, types.size()));
      } else {
        ImperativeAggregate placed =
            ((ImperativeAggregate) function)
                .withNewMutableAggBufferOffset(offset)
                .withNewInputAggBufferOffset(offset);
        imperatives.add(new Imperative(placed, evaluations.size()));
        List<Expression> untouched =
            Collections.nCopies(function.aggBufferAttributes().size(), NoOp$.MODULE$);
        initialValues.addAll(untouched);
        merges.addAll(untouched);
        evaluations.add(NoOp$.MODULE$);
      }
    }
    // Buffers of fixed width are merged in the form in which they are stored.
    buffers =
        types.stream().allMatch(UnsafeRow::isMutable)
            ? UnsafeRow.createFromByteArray(0, types.size())
            : new SpecificInternalRow(Scala.seq(types));
    results = new SpecificInternalRow(Scala.mapped(Scala.seq(functions), Expression::dataType));
    initialise = MutableProjection.create(Scala.seq(initialValues)).target(buffers);
    merge = MutableProjection.create(Scala.seq(merges)).target(buffers);
    evaluate = MutableProjection.create(Scala.seq(evaluations)).target(results);
    store = UnsafeProjection.create(types.toArray(DataType[]::new));
  }

  /** Binds to this accumulator's buffers, followed by those that are merged into them. */
  private static Expression bound(
      Expression expression, AggregateFunction function, int offset, int width) {
    List<ExprId> own = identities(function.aggBufferAttributes());
    List<ExprId> merged = identities(function.inputAggBufferAttributes());
    return expression.transformUp(
        Scala.rule(
            part -> {
              if (!(part instanceof Attribute column)) {
                return part;
              }
              int index =
                  own.contains(column.exprId())
                      ? own.indexOf(column.exprId())
                      : width + merged.indexOf(column.exprId());
              return new BoundReference(offset + index, column.dataType(), column.nullable());
            }));
  }

  private static List<ExprId> identities(Seq<? extends Attribute> columns) {
    return Scala.list(columns).stream().map(Attribute::exprId).toList();
  }

  /** Forgets what was merged before. */
  Accumulator startWith(UnsafeRow first) {
    if (buffers instanceof UnsafeRow inPlace) {
      inPlace.copyFrom(first);
      return this;
    }
    initialise.apply(InternalRow.empty());
    for (Imperative each : imperatives) {
      each.function.initialize(buffers);
    }
    return merge(first);
  }

  Accumulator merge(UnsafeRow later) {
    merge.apply(both.apply(buffers, later));
    for (Imperative each : imperatives) {
      each.function.merge(buffers, later);
    }
    return this;
  }

  /** The buffers so far, in a row that any later call may overwrite. Merging may go on. */
  UnsafeRow stored() {
    return buffers instanceof UnsafeRow inPlace ? inPlace : storedFrom(0);
  }

  /** Each object gives way to its bytes only while the row is written. */
  private UnsafeRow storedFrom(int index) {
    if (index == imperatives.size()) {
      return store.apply(buffers);
    }
    if (!(imperatives.get(index).function instanceof TypedImperativeAggregate<?> typed)) {
      return storedFrom(index + 1);
    }
    int column = typed.mutableAggBufferOffset();
    Object object = buffers.get(column, typed.aggBufferAttributes().head().dataType());
    typed.serializeAggregateBufferInPlace(buffers);
    UnsafeRow row = storedFrom(index + 1);
    buffers.update(column, object);
    return row;
  }

  /** The functions' results. Some functions use up their buffer, so start anew afterwards. */
  InternalRow results() {
    evaluate.apply(buffers);
    for (Imperative each : imperatives) {
      results.update(each.result, each.function.eval(buffers));
    }
    return results;
  }
}
