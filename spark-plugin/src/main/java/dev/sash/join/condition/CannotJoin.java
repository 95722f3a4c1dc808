package dev.sash.join.condition;

import dev.sash.catalyst.plan.RunsWindows;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Why a join by time cannot be evaluated by a sort. The message ends a sentence. */
public final class CannotJoin extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Expressions among the arguments are shown as SQL. */
  public CannotJoin(String format, Object... arguments) {
    super(
        format.formatted(Stream.of(arguments).map(CannotJoin::text).toArray()), null, false, false);
  }

  private static Object text(Object argument) {
    return argument instanceof Expression value ? RunsWindows.text(value) : argument;
  }
}
