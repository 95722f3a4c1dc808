package dev.sash.deployment;

import static org.apache.spark.sql.functions.udf;

import java.io.File;
import java.io.IOException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.types.DataTypes;

/** Stops the JVM that it runs in as a kill would, with no shutdown hook and no flush. */
final class Tripwire implements UDF1<Boolean, Boolean> {
  static final int KILLED = 137;

  private static final long serialVersionUID = 1L;
  private static final int ROWS_LET_THROUGH = 20;

  private final File marker;
  private int rows;

  private Tripwire(File marker) {
    this.marker = marker;
  }

  /** The same rows. The first task that has written some for which {@code armed} holds dies. */
  static Dataset<Row> after(Dataset<Row> rows, Column armed, String name) {

    // Nondeterministic, so that the optimiser leaves it above Sash's operators.
    return rows.filter(function(name).asNondeterministic().apply(armed));
  }

  /** For a window that is spread, as it would not be under a nondeterministic function. */
  static Dataset<Row> afterRanges(Dataset<Row> rows, Column armed, String name) {
    return rows.filter(function(name).apply(armed));
  }

  private static UserDefinedFunction function(String name) {
    return udf(new Tripwire(marker(name)), DataTypes.BooleanType);
  }

  static boolean hasTripped(String name) {
    return marker(name).exists();
  }

  private static File marker(String name) {
    return new File(name + ".tripped").getAbsoluteFile();
  }

  @Override
  public Boolean call(Boolean armed) throws IOException {
    if (armed && ++rows == ROWS_LET_THROUGH && marker.createNewFile()) {
      Runtime.getRuntime().halt(KILLED);
    }
    return true;
  }
}
