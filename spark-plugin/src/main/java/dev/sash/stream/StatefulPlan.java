package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.catalyst.state.RowProcessor;
import dev.sash.catalyst.state.StatefulCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;

/** Puts a processor of internal rows on Spark's {@code transformWithState} operator. */
public final class StatefulPlan {

  private static final long GRACE = 1;

  private StatefulPlan() {}

  /**
   * Builds the resolved operator, with internal rows as its keys, values and results.
   *
   * @param rows the processor's row, which starts with its time, then the key
   * @param keyFields if empty, all rows get one key, because the operator needs one
   * @param output its names must differ, as Spark prunes these columns by name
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
        operator(processor, 0, rows, row, key, result, StateEncoders.forUnsafeRows());

    // Spark passes the watermark on only through exactly these three operators.
    Expression firing = new BoundReference(0, result.dataType(), false);
    List<NamedExpression> fields = new ArrayList<>();
    for (Attribute column : output) {
      Attribute field = hasFields(column) ? column.newInstance() : column;
      fields.add(Columns.standingFor(field, Structs.field(firing, fields.size())));
    }
    LogicalPlan firings = new SerializeFromObject(Scala.seq(fields), operator);
    if (firingTime.isPresent() && StatefulNodes.watermarkFollowsOperators()) {
      firings =
          StatefulOperators.withEventTime(
              firingTime.get(), Watermarks.delayOf(row.get(0)), firings);
    }
    return withWholeValues(output, firings);
  }

  static Expression afterGrace(Expression time) {
    return new MicrosToTimestamp(
        new Add(new UnixMicros(time), new Literal(GRACE, DataTypes.LongType)));
  }

  /**
   * Sash's operator again, such that Spark does not call a row at the watermark late.
   *
   * @param closedTime if not 0, a time that the watermark has reached, whose rows stay late
   */
  static LogicalPlan withGrace(LogicalPlan operator, long closedTime) {
    StatefulCall call = StatefulOperators.callOf(operator).orElseThrow();
    Attribute time = call.row().get(0);
    Expression isClosed = new EqualTo(time, new Literal(closedTime, time.dataType()));
    Expression shown =
        closedTime == 0 ? afterGrace(time) : new If(isClosed, time, afterGrace(time));
    Alias later = Columns.alias(shown, time.name(), time.metadata());
    List<NamedExpression> columns = new ArrayList<>(Scala.list(call.child().output()));
    columns.set(0, later);
    List<Attribute> row = new ArrayList<>(call.row());
    row.set(0, later.toAttribute());
    LogicalPlan input = new Project(Scala.seq(columns), call.child());
    return StatefulOperators.create(
        new StatefulCall(
            call.processor(), GRACE, call.keyReader(), call.key(), row, call.result(), input),
        StateEncoders.forUnsafeRows().of(((StructType) call.keyReader().dataType()).asNullable()));
  }

  /** Sash's operator again, with another processor of the same rows. */
  public static LogicalPlan withProcessor(LogicalPlan operator, RowProcessor processor) {
    StatefulCall call = StatefulOperators.callOf(operator).orElseThrow();
    return StatefulOperators.create(
        new StatefulCall(
            processor,
            call.grace(),
            call.keyReader(),
            call.key(),
            call.row(),
            call.result(),
            call.child()),
        StateEncoders.forUnsafeRows().of(((StructType) call.keyReader().dataType()).asNullable()));
  }

  private static boolean hasFields(Attribute column) {
    return column.dataType().existsRecursively(StructType.class::isInstance);
  }

  private static LogicalPlan withWholeValues(List<Attribute> output, LogicalPlan firings) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute field : Scala.list(firings.output())) {
      Attribute column = output.get(columns.size());
      columns.add(hasFields(column) ? Columns.standingFor(column, new WholeValue(field)) : field);
    }
    return new Project(Scala.seq(columns), firings);
  }

  /**
   * The operator again, if it is Sash's and its key does not suit the running stream's encoding.
   */
  static LogicalPlan withStorableKey(LogicalPlan operator) {
    StateEncoders encoders = StateEncoders.forRunningStream();
    return StatefulOperators.callOf(operator)
        .filter(call -> !call.key().stream().map(Attribute::dataType).allMatch(encoders::fitsAvro))
        .map(
            call ->
                operator(
                    call.processor(),
                    call.grace(),
                    call.child(),
                    call.row(),
                    call.keyReader(),
                    call.result(),
                    encoders))
        .orElse(operator);
  }

  private static LogicalPlan operator(
      RowProcessor processor,
      long grace,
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
    return StatefulOperators.create(
        new StatefulCall(
            processor,
            grace,
            Structs.of(List.of(keyType.fieldNames()), restored),
            key,
            row,
            result,
            new Project(Scala.seq(columns), input)),
        encoders.of(keyType));
  }
}
