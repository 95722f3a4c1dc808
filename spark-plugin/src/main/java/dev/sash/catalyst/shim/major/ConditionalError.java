package dev.sash.catalyst.shim.major;

import org.apache.spark.QueryContext;
import org.apache.spark.SparkThrowable;
import org.apache.spark.SparkThrowableHelper;

/** An error in the form of this Spark's. */
public interface ConditionalError extends SparkThrowable {
  String condition();

  @Override
  default String getCondition() {
    return condition();
  }

  static String message(String condition, String words) {
    return "[%s] %s SQLSTATE: %s"
        .formatted(condition, words, SparkThrowableHelper.getSqlState(condition));
  }

  /** The line of the query, with the place marked. */
  static String summary(QueryContext place) {
    return place.summary();
  }
}
