package dev.sash.time.column;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Seconds since 1970 as a timestamp. It refuses what can only be a count of a smaller unit. */
public final class EpochSeconds extends TimeExpression {
  private static final long EARLIEST = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
  private static final long LATEST = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

  public EpochSeconds(Expression seconds) {
    super(seconds);
  }

  public long of(long seconds) {
    if (seconds < EARLIEST || seconds > LATEST) {
      throw Errors.dateTime(
          Condition.TIME_OVERFLOW,
          "A window reads a BIGINT as seconds since 1970, and "
              + seconds
              + " seconds lie outside the years 1 to 9999. If the column counts milliseconds or"
              + " microseconds, pass it through timestamp_millis or timestamp_micros.",
          origin());
    }
    return TimeUnit.SECONDS.toMicros(seconds);
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return time().eval(row) instanceof Number seconds ? of(seconds.longValue()) : null;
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
    return time().nullable();
  }

  @Override
  public String prettyName() {
    return "sash_seconds";
  }
}
