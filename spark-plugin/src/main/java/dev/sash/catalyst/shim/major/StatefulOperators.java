package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.state.RowEncoding;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.catalyst.state.StatefulCall;
import java.util.Optional;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.TransformWithState;
import org.apache.spark.sql.catalyst.plans.logical.UpdateEventTimeWatermarkColumn;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.Option;
import scala.collection.immutable.Seq;

/** Spark's {@code transformWithState}, with internal rows as its keys, values and results. */
public final class StatefulOperators {
  private StatefulOperators() {}

  @SuppressWarnings("unchecked") // The operator's types are erased to Object.
  public static LogicalPlan create(StatefulCall call, RowEncoding keyEncoding) {
    ProcessorAdapter adapter = new ProcessorAdapter(call.processor(), call.grace());
    Seq<Attribute> key = Scala.seq(call.key());
    Seq<Attribute> row = Scala.seq(call.row());
    return new TransformWithState(
        call.keyReader(),
        Structs.of(call.row()),
        key,
        row,
        (StatefulProcessor<Object, Object, Object>) (Object) adapter,
        call.processor().usesEventTime() ? TimeMode.EventTime() : TimeMode.ProcessingTime(),
        OutputMode.Append(),
        (ExpressionEncoder<Object>) (Object) HandleStore.encoder(keyEncoding),
        call.result(),
        call.child(),
        // There is no initial state. Spark fills its place in this way too.
        false,
        key,
        row,
        Structs.of(call.key()),
        new LocalRelation(
            Scala.mapped(key, Attribute::newInstance), Scala.seqOf(), false, Option.empty()));
  }

  /** Lets a column of the operator's results carry the watermark on. */
  public static LogicalPlan withEventTime(
      Attribute column, CalendarInterval delay, LogicalPlan results) {
    return new UpdateEventTimeWatermarkColumn(column, Option.apply(delay), results);
  }

  /** Empty for an operator that {@link #create} did not make. */
  public static Optional<StatefulCall> callOf(LogicalPlan operator) {
    return operator instanceof TransformWithState stateful
            && (Object) stateful.statefulProcessor() instanceof ProcessorAdapter adapter
        ? Optional.of(
            new StatefulCall(
                adapter.processor,
                adapter.grace,
                stateful.keyDeserializer(),
                Scala.list(stateful.groupingAttributes()),
                Scala.list(stateful.dataAttributes()),
                stateful.outputObjAttr(),
                stateful.child()))
        : Optional.empty();
  }

  /** The processor of a logical or physical operator. The latter's class moved in Spark 4.1. */
  public static Optional<RowProcessor> processorOf(TreeNode<?> operator) {
    return Scala.optional(operator.productIterator().find(ProcessorAdapter.class::isInstance))
        .map(adapter -> ((ProcessorAdapter) adapter).processor);
  }
}
