package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkThrowable;
import org.apache.spark.SparkThrowableHelper;

/** What every error that a user can cause must be. */
public final class Failures {
  private Failures() {}

  /** Checks what PySpark and Connect need in order to show the error. */
  public static SparkThrowable assertSparkThrowable(Throwable failure) {
    assertThat(ofTask(failure)).isInstanceOf(SparkThrowable.class);
    SparkThrowable error = (SparkThrowable) ofTask(failure);
    assertThat(error.getCondition()).as("the condition of %s", failure).isNotNull();
    assertThat(error.isInternalError()).as("%s is internal", failure).isFalse();
    // Spark 3.5 lacks some of the conditions, and its clients show the message as it is.
    if (SparkVersion.isAtLeast("4.0")) {
      assertThat(clientMessage(error)).isNotBlank();
      // Spark has not given a SQLSTATE to its oldest errors.
      if (!error.getCondition().startsWith("_LEGACY_ERROR_")) {
        assertThat(error.getSqlState()).as("the SQLSTATE of %s", failure).hasSize(5);
      }
    }
    return error;
  }

  /** The message that a client builds from the condition's template. */
  public static String clientMessage(SparkThrowable error) {
    return SparkThrowableHelper.getMessage(error.getCondition(), error.getMessageParameters());
  }

  /** Spark 3.5 wraps whatever a task throws. */
  public static Throwable ofTask(Throwable failure) {
    return !SparkVersion.isAtLeast("4.0") && failure.getMessage().startsWith("Job aborted")
        ? failure.getCause()
        : failure;
  }
}
