package dev.sash.stream;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Structs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.TransformWithState;
import org.apache.spark.sql.catalyst.plans.logical.UpdateEventTimeWatermarkColumn;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.Option;

/** Puts a processor of internal rows on Spark's {@code transformWithState} operator. */
public final class StatefulPlan {

  private StatefulPlan() {}

  /**
   * Builds the resolved operator, with internal rows as its keys, values and results.
   *
   * @param rows the processor's row, which starts with its time, then the key
   * @param keyFields if empty, all rows get one key, because the operator needs one
   * @param firingTime the column of the output that carries the watermark on, if any
   */
  public static LogicalPlan of(
      RowProcessor processor,
      LogicalPlan rows,
      StructType keyFields,
      List<Attribute> output,
      Optional<Attribute> firingTime) {
    List<Attribute> columns = Scala.list(rows.output());
    List<Attribute> row = columns.subList(0, columns.size() - keyFields.size());
    Expression key =
        keyFields.isEmpty()
            ? Structs.of(List.of("key"), List.of(new Literal(0, DataTypes.IntegerType)))
            : Structs.of(
                List.of(keyFields.fieldNames()), columns.subList(row.size(), columns.size()));
    Attribute result =
        Columns.fresh("firing", DataTypeUtils.fromAttributes(Scala.seq(output)), false);
    LogicalPlan operator =
        operator(processor, rows, row, key, result, StateEncoders.forUnsafeRows());

    // Spark passes the watermark on only through exactly these three operators.
    Expression firing = new BoundReference(0, result.dataType(), false);
    List<NamedExpression> fields = new ArrayList<>();
    for (Attribute column : output) {
      fields.add(Columns.standingFor(column, Structs.field(firing, fields.size())));
    }
    LogicalPlan firings = new SerializeFromObject(Scala.seq(fields), operator);
    if (firingTime.isEmpty()) {
      return firings;
    }
    long delay = row.get(0).metadata().getLong(EventTimeWatermark.delayKey());
    CalendarInterval interval = new CalendarInterval(0, 0, TimeUnit.MILLISECONDS.toMicros(delay));
    return new UpdateEventTimeWatermarkColumn(firingTime.get(), Option.apply(interval), firings);
  }

  /** The operator again, if its key does not suit the encoding of the stream that now runs. */
  static LogicalPlan withStorableKey(TransformWithState operator, RowProcessor processor) {
    StateEncoders encoders = StateEncoders.forRunningStream();
    return operator.groupingAttributes().forall(column -> encoders.fitsAvro(column.dataType()))
        ? operator
        : operator(
            processor,
            operator.child(),
            Scala.list(operator.dataAttributes()),
            operator.keyDeserializer(),
            operator.outputObjAttr(),
            encoders);
  }

  @SuppressWarnings("unchecked") // The operator's types are erased to Object.
  private static LogicalPlan operator(
      RowProcessor processor,
      LogicalPlan input,
      List<Attribute> row,
      Expression keyStruct,
      Attribute result,
      StateEncoders encoders) {
    StructType keyType = ((StructType) keyStruct.dataType()).asNullable();
    List<NamedExpression> columns = new ArrayList<>(row);
    List<Attribute> key = new ArrayList<>();
    List<Expression> restored = new ArrayList<>();
    for (Expression value : Scala.list(((CreateNamedStruct) keyStruct).valExprs())) {
      Alias stored =
          Columns.alias(encoders.stored(value), keyType.apply(key.size()).name(), Metadata.empty());
      columns.add(stored);
      key.add(stored.toAttribute());
      restored.add(encoders.restored(stored.toAttribute(), value.dataType()));
    }
    return new TransformWithState(
        Structs.of(List.of(keyType.fieldNames()), restored),
        Structs.of(row),
        Scala.seq(key),
        Scala.seq(row),
        (StatefulProcessor<Object, Object, Object>) (Object) processor,
        processor.timeMode(),
        OutputMode.Append(),
        (ExpressionEncoder<Object>) (Object) encoders.of(keyType),
        result,
        new Project(Scala.seq(columns), input),
        // There is no initial state. Spark fills its place in this way too.
        false,
        Scala.seq(key),
        Scala.seq(row),
        Structs.of(key),
        new LocalRelation(
            Scala.mapped(Scala.seq(key), Attribute::newInstance),
            Scala.seqOf(),
            false,
            Option.empty()));
  }
}
