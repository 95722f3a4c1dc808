package dev.sash.catalyst.shim.major;

import org.apache.spark.QueryContext;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.trees.SQLQueryContext;

/** Spark 3.5 calls a condition an error class, and leaves the SQLSTATE out of its messages. */
public interface ConditionalError extends SparkThrowable {
  String condition();

  @Override
  default String getErrorClass() {
    return condition();
  }

  static String message(String condition, String words) {
    return "[%s] %s".formatted(condition, words);
  }

  static String summary(QueryContext place) {
    return ((SQLQueryContext) place).summary();
  }
}
