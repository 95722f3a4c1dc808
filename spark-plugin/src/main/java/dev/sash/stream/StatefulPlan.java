package dev.sash.stream;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.Structs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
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
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.Option;

/** Puts a processor of internal rows on Spark's {@code transformWithState} operator. */
public final class StatefulPlan {
  /** The operator needs a key even where the query has none. */
  private static final StructType ONE_KEY = new StructType().add("key", DataTypes.IntegerType);

  private StatefulPlan() {}

  /**
   * Builds the resolved operator, with internal rows as its keys, values and results.
   *
   * @param rows the processor's row, which starts with its time, then the key
   * @param keyFields empty for one key
   * @param firingTime the column of the output that carries the watermark on, if any
   */
  @SuppressWarnings("unchecked") // The operator's types are erased to Object.
  public static LogicalPlan of(
      StatefulProcessor<InternalRow, InternalRow, InternalRow> processor,
      TimeMode clock,
      LogicalPlan rows,
      StructType keyFields,
      List<Attribute> output,
      Optional<Attribute> firingTime) {
    int width = rows.output().size() - keyFields.size();
    LogicalPlan input = withStoredKey(rows, width);
    List<Attribute> columns = Scala.list(input.output());
    List<Attribute> row = columns.subList(0, width);
    List<Attribute> key = columns.subList(width, columns.size());
    StructType keyType = keyFields.isEmpty() ? ONE_KEY : keyFields;
    List<Expression> keyValues = new ArrayList<>();
    for (Attribute column : key) {
      keyValues.add(StateEncoders.restored(column, keyType.apply(keyValues.size()).dataType()));
    }
    Attribute result =
        Columns.fresh("firing", DataTypeUtils.fromAttributes(Scala.seq(output)), false);
    LogicalPlan operator =
        new TransformWithState(
            Structs.of(List.of(keyType.fieldNames()), keyValues),
            Structs.of(row),
            Scala.seq(key),
            Scala.seq(row),
            (StatefulProcessor<Object, Object, Object>) (Object) processor,
            clock,
            OutputMode.Append(),
            (ExpressionEncoder<Object>) (Object) StateEncoders.of(keyType.asNullable()),
            result,
            input,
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

  private static LogicalPlan withStoredKey(LogicalPlan rows, int width) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : Scala.list(rows.output())) {
      boolean isKey = columns.size() >= width;
      columns.add(
          isKey
              ? Columns.alias(StateEncoders.stored(column), column.name(), Metadata.empty())
              : column);
    }
    if (columns.size() == width) {
      columns.add(Columns.alias(new Literal(0, DataTypes.IntegerType), "key", Metadata.empty()));
    }
    return new Project(Scala.seq(columns), rows);
  }
}
