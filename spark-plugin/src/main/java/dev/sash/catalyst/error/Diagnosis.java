package dev.sash.catalyst.error;

import dev.sash.catalyst.shim.major.ConditionalError;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.QueryContext;

/** What a {@code SparkThrowable} reports. It travels from an executor to the driver. */
record Diagnosis(
    String condition, Map<String, String> parameters, String words, List<QueryContext> context)
    implements Serializable {

  /** An exception that is no class of Spark's, and reports as if it were. */
  public interface Carrier extends ConditionalError {
    Diagnosis diagnosis();

    @Override
    default String condition() {
      return diagnosis().condition();
    }

    @Override
    default Map<String, String> getMessageParameters() {
      return diagnosis().parameters();
    }

    @Override
    default QueryContext[] getQueryContext() {
      return diagnosis().queryContext();
    }
  }

  public Diagnosis {
    // Py4J calls a map's methods by reflection, which the JDK's immutable classes refuse.
    parameters = new HashMap<>(parameters);
  }

  QueryContext[] queryContext() {
    return context.toArray(QueryContext[]::new);
  }

  /** In the form of Spark's messages. */
  String message() {
    return ConditionalError.message(condition, words);
  }

  /** With the line of the query, which Spark shows under an error at run time. */
  String messageWithContext() {
    return context.isEmpty()
        ? message()
        : message() + "\n" + ConditionalError.summary(context.get(0));
  }
}
