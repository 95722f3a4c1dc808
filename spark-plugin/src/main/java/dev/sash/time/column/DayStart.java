package dev.sash.time.column;

import java.time.ZoneId;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The first instant of a date in its row's zone. */
public final class DayStart extends TimeExpression {

  private final Expression zone;
  private transient @Nullable ByZone<ZoneId> zones;

  public DayStart(Expression date, Expression zone) {
    super(date, zone);
    this.zone = zone;
  }

  public long of(int days, UTF8String name) {
    if (zones == null) {
      zones = new ByZone<>(id -> id, origin());
    }
    return DateTimeUtils.daysToMicros(days, zones.of(name));
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return time().eval(row) instanceof Integer days && zone.eval(row) instanceof UTF8String name
        ? of(days, name)
        : null;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "long", "0L");
  }

  @Override
  public DataType dataType() {
    return DataTypes.TimestampType;
  }

  @Override
  public boolean nullable() {
    return time().nullable() || zone.nullable();
  }

  @Override
  public String prettyName() {
    return "sash_day_start";
  }
}
