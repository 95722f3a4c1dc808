package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.custom.codec.FunctionClass;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Finds the column that gives a call's rows their time. */
final class EventTimeColumn {
  static final String ARGUMENT = FunctionClass.EVENT_TIME;

  private EventTimeColumn() {}

  static Expression find(String function, Optional<Expression> named, LogicalPlan input) {
    Expression time = named.orElseGet(() -> onlyCandidate(function, input));
    if (!isTimestamp(time)) {
      throw Errors.analysis(
          Condition.INVALID_ARGUMENT,
          "Window function `%s` needs a TIMESTAMP or TIMESTAMP_NTZ as %s, but %s is %s."
              .formatted(function, ARGUMENT, time.sql(), time.dataType().sql()));
    }
    if (input.isStreaming() && !Watermarks.isMarked(time)) {
      throw Errors.analysis(
          "Window function `%s` runs on event time, but the stream has no watermark on %s. %s"
              .formatted(function, time.sql(), "Call withWatermark on that column first."));
    }
    return time;
  }

  private static Attribute onlyCandidate(String function, LogicalPlan input) {
    List<Attribute> columns = Scala.list(input.output());
    List<Attribute> times =
        columns.stream().filter(EventTimeColumn::isTimestamp).distinct().toList();
    List<Attribute> watermarked = times.stream().filter(Watermarks::isMarked).toList();
    List<Attribute> candidates = watermarked.isEmpty() ? times : watermarked;
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    String problem =
        candidates.isEmpty()
            ? "no timestamp column among " + names(columns)
            : "several timestamp columns: " + names(candidates);
    throw Errors.analysis(
        "Window function `%s` needs an event time, but its input has %s. Pass %s => column."
            .formatted(function, problem, ARGUMENT));
  }

  static String names(List<Attribute> columns) {
    return columns.stream().map(Attribute::name).collect(Collectors.joining(", "));
  }

  private static boolean isTimestamp(Expression expression) {
    return expression.dataType() instanceof TimestampType
        || expression.dataType() instanceof TimestampNTZType;
  }
}
