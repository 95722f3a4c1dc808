package dev.sash.catalyst.error;

import dev.sash.catalyst.Scala;
import java.time.DateTimeException;
import org.apache.spark.SparkException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import scala.Option;

/**
 * The errors that a user can cause. Each is a {@link SparkThrowable} with a condition, a SQLSTATE
 * and a place in the query. Spark's are checked exceptions in Java, so they are thrown here as
 * Scala throws them: write {@code throw Errors.analysis(...)}.
 *
 * <p>The place is a tree node's {@code origin()}, which reaches the executors with the node.
 */
public final class Errors {
  private Errors() {}

  /** Refuses the query, at the node that the running rule is visiting. */
  public static RuntimeException analysis(String message) {
    throw analysis(Condition.INVALID_QUERY, message);
  }

  /** Refuses the query, at the node that the running rule is visiting. */
  public static RuntimeException analysis(Condition condition, String message) {
    throw analysis(condition, message, CurrentOrigin.get());
  }

  /** Refuses the query with an {@link AnalysisException}. */
  public static RuntimeException analysis(Condition condition, String message, Origin origin) {
    Diagnosis diagnosis = condition.diagnose(message, origin);
    throw unchecked(
        new AnalysisException(
            diagnosis.message(),
            origin.line(),
            origin.startPosition(),
            Option.empty(),
            Option.apply(diagnosis.condition()),
            Scala.map(diagnosis.parameters()),
            diagnosis.queryContext()));
  }

  /**
   * Fails a task with a {@link SparkException} around the cause, as Spark does when a user's
   * function throws. The driver rethrows it as it is.
   */
  public static RuntimeException failure(Condition condition, Throwable cause, Origin origin) {
    Diagnosis diagnosis = condition.diagnose(String.valueOf(cause.getMessage()), origin);
    throw unchecked(
        new SparkException(
            diagnosis.messageWithContext(),
            cause,
            Option.apply(diagnosis.condition()),
            Scala.map(diagnosis.parameters()),
            diagnosis.queryContext()));
  }

  /** A time or a zone in a row cannot be used. */
  public static DateTimeException dateTime(Condition condition, String message, Origin origin) {
    return new BadTime(condition.diagnose(message, origin));
  }

  /** Another value in a row cannot be used, or the rows pass a limit. */
  public static IllegalArgumentException badValue(
      Condition condition, String message, Origin origin) {
    return new BadValue(condition.diagnose(message, origin));
  }

  /** Throws the failure as it is. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
    throw (E) failure;
  }

  /** Public, as Py4J calls its methods by reflection. */
  public static final class BadTime extends DateTimeException implements Diagnosis.Carrier {
    private static final long serialVersionUID = 1L;
    private final Diagnosis diagnosis;

    private BadTime(Diagnosis diagnosis) {
      super(diagnosis.messageWithContext());
      this.diagnosis = diagnosis;
    }

    @Override
    public Diagnosis diagnosis() {
      return diagnosis;
    }
  }

  /** Public, as Py4J calls its methods by reflection. */
  public static final class BadValue extends IllegalArgumentException implements Diagnosis.Carrier {
    private static final long serialVersionUID = 1L;
    private final Diagnosis diagnosis;

    private BadValue(Diagnosis diagnosis) {
      super(diagnosis.messageWithContext());
      this.diagnosis = diagnosis;
    }

    @Override
    public Diagnosis diagnosis() {
      return diagnosis;
    }
  }
}
