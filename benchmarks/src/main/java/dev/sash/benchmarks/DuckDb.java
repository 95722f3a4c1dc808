package dev.sash.benchmarks;

import dev.sash.benchmarks.Job.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB as a peer, on two threads. It reads the Parquet files that Spark reads. It has no noop
 * sink, so in its place it delivers every column to a maximum.
 */
final class DuckDb {
  private static final String NAME = "DuckDB";
  private static final Pattern NUMERIC = Pattern.compile("\\w*INT|INTEGER|DOUBLE|DECIMAL.*");

  private static @Nullable Connection connection;
  private static Map<String, Path> defined = Map.of();

  private DuckDb() {}

  /** The workload must be in DuckDB's dialect. */
  static Job job(Bench bench, Workload workload) {
    return job(bench, workload, "SELECT max(COLUMNS(*)) FROM (" + workload.sql() + ")");
  }

  /** The same, with the result written to a Parquet file. */
  static Job written(Bench bench, Workload workload) {
    String file = bench.inputs().output(NAME).toString().replace("'", "''");
    return job(
        bench, workload, "COPY (%s) TO '%s' (FORMAT parquet)".formatted(workload.sql(), file));
  }

  private static Job job(Bench bench, Workload workload, String timed) {
    return new Job(
        workload,
        NAME,
        () -> {
          Map<String, Path> files = bench.inputs().files(workload);
          List<Digest> digest = new ArrayList<>();
          double milliseconds =
              Stopwatch.once(
                  () -> connected(files, duck -> digest.add(digest(duck, workload.checkedSql()))));
          bench.checks().answer(workload, NAME, digest.get(0));

          return new Work(
              () -> connected(files, duck -> duck.execute(timed)),
              workload.checkedSql().equals(workload.sql()) ? milliseconds : Double.NaN);
        });
  }

  private interface Use {
    void accept(Statement duck) throws SQLException;
  }

  /** One database serves all jobs, so that a run pays neither for opening it nor for its views. */
  private static void connected(Map<String, Path> files, Use use) {
    try {
      if (connection == null) {
        connection = DriverManager.getConnection("jdbc:duckdb:");
      }
      try (Statement duck = connection.createStatement()) {
        if (!defined.equals(files)) {
          duck.execute("SET threads = 2");
          for (Map.Entry<String, Path> file : files.entrySet()) {
            define(duck, file.getKey(), file.getValue());
          }
          defined = files;
        }
        use.accept(duck);
      }
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static void define(Statement duck, String view, Path file) throws SQLException {
    try (PreparedStatement path =
        duck.getConnection().prepareStatement("SET VARIABLE " + view + " = ?")) {
      path.setString(1, (Files.isDirectory(file) ? file.resolve("*.parquet") : file).toString());
      path.execute();
    }
    duck.execute(
        "CREATE OR REPLACE VIEW %1$s AS FROM read_parquet(getvariable('%1$s'))".formatted(view));
  }

  private static Digest digest(Statement duck, String sql) throws SQLException {
    StringBuilder totals = new StringBuilder("SELECT count(*)");
    try (ResultSet none = duck.executeQuery("FROM (" + sql + ") LIMIT 0")) {
      ResultSetMetaData columns = none.getMetaData();
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        if (NUMERIC.matcher(columns.getColumnTypeName(column)).matches()) {
          totals.append(", sum(abs(#").append(column).append("::DOUBLE))");
        }
      }
    }
    try (ResultSet result = duck.executeQuery(totals + " FROM (" + sql + ")")) {
      result.next();
      List<Double> sums = new ArrayList<>();
      for (int column = 2; column <= result.getMetaData().getColumnCount(); column++) {
        sums.add(result.getDouble(column));
      }
      return new Digest(result.getLong(1), OptionalLong.empty(), sums);
    }
  }
}
