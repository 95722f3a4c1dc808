package dev.sash.generator;

import static dev.sash.generator.Field.Trait.ROUNDED;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.plan.PhysicalPlans;
import dev.sash.operator.sort.ForcedSpills;
import dev.sash.testing.Claims;
import dev.sash.testing.Executions;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Runs trials without Sash and with their own settings. */
final class Comparison {
  /** Spark's plainest way, which also spares the time to compile code. */
  private static final Map<String, String> BASELINE =
      Map.of(
          "spark.sql.adaptive.enabled", "false",
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN",
          "spark.sql.shuffle.partitions", "1");

  private static final double TOLERANCE = 1e-6;

  /** Two faults are of the same kind if one can be a reduction of the other. */
  record Fault(String kind, String detail) {
    static Fault of(Throwable failure) {
      Throwable cause = ExceptionUtils.getRootCause(failure);
      String trace = ExceptionUtils.getStackTrace(cause);
      return new Fault(
          cause.getClass().getName(), trace.lines().limit(12).collect(Collectors.joining("\n")));
    }
  }

  private final Path folder;
  private final Map<String, Integer> operators = new TreeMap<>();
  private int compared;

  Comparison(Path folder) {
    this.folder = folder;
  }

  /** How many trials ran each of Sash's operators. */
  Map<String, Integer> operators() {
    return operators;
  }

  /** How many trials had rows to compare. */
  int compared() {
    return compared;
  }

  Optional<Fault> run(Trial trial) {
    Dataset<Row> baseline =
        query(Sessions.withoutSash(), BASELINE, trial, Call.forSpark(trial.sql()));
    List<Row> expected;
    try {
      expected = baseline.collectAsList();
    } catch (ArithmeticException overflow) {
      // Whether a query reaches the row that overflows depends on its plan.
      return Optional.empty();
    }
    Dataset<Row> query;
    List<Row> actual = new ArrayList<>();
    List<SparkPlan> ran;
    Optional<String> falseClaim;
    SparkSession spark = Sessions.flagsOn();
    try (Executions executions = Executions.of(spark)) {
      query = query(spark, trial.settings(), trial, Call.forSash(trial.sql()));
      ForcedSpills.every(trial.rowsPerSpill(), () -> actual.addAll(query.collectAsList()));
      ran = executions.operators();
      falseClaim = Claims.firstFalse(ran);
    } catch (Exception | AssertionError | LinkageError failure) {
      return Optional.of(Fault.of(failure));
    }
    compared += expected.isEmpty() ? 0 : 1;
    sashs(ran).forEach(name -> operators.merge(name, 1, Integer::sum));
    if (falseClaim.isPresent()) {
      return Optional.of(new Fault("false claim", falseClaim.get() + "\n" + Plans.last(query)));
    }
    if (trial.hasEveryFlagOn() && hasSparksWindow(query)) {
      return Optional.of(new Fault("Spark kept a window", Plans.last(query)));
    }
    return difference(trial.fields(), expected, actual)
        .map(detail -> new Fault("wrong rows", detail + "\n" + Plans.last(query)));
  }

  private Dataset<Row> query(
      SparkSession spark, Map<String, String> settings, Trial trial, String sql) {
    Sessions.with(Sessions.with(spark, trial.shared()), settings);
    trial.source().define(spark, sql, folder);
    return spark.sql(sql);
  }

  private static boolean hasSparksWindow(Dataset<Row> query) {
    return PhysicalPlans.operators(query.queryExecution().executedPlan())
        .anyMatch(PhysicalPlans::isSparksWindow);
  }

  /** The names of those that are Sash's. */
  static List<String> sashs(List<SparkPlan> operators) {
    return operators.stream()
        .map(SparkPlan::nodeName)
        .filter(name -> name.startsWith("Sash"))
        .distinct()
        .toList();
  }

  static Optional<String> difference(List<Field> fields, List<Row> expected, List<Row> actual) {
    if (expected.size() != actual.size()) {
      return Optional.of(
          "Spark gave %d rows, and Sash %d.".formatted(expected.size(), actual.size()));
    }
    // The exact fields include those that tell the rows apart.
    Map<String, Row> found = new HashMap<>();
    actual.forEach(row -> found.put(exact(fields, row), row));
    for (Row row : expected) {
      Row match = found.remove(exact(fields, row));
      if (match == null) {
        expected.forEach(other -> found.remove(exact(fields, other)));
        return Optional.of(
            "Of %s, Spark gave %s. Only Sash gave %s."
                .formatted(fields, text(row), found.keySet().stream().sorted().limit(4).toList()));
      }
      for (int index = 0; index < fields.size(); index++) {
        if (fields.get(index).is(ROUNDED) && !close(row.get(index), match.get(index))) {
          return Optional.of(
              "Of %s, Spark gave %s, and Sash %s.".formatted(fields, text(row), text(match)));
        }
      }
    }
    return Optional.empty();
  }

  private static String exact(List<Field> fields, Row row) {
    return IntStream.range(0, fields.size())
        .mapToObj(index -> fields.get(index).is(ROUNDED) ? "~" : text(row.get(index)))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static boolean close(Object expected, Object actual) {
    return Objects.equals(expected, actual)
        || (expected instanceof Double one
            && actual instanceof Double other
            && Double.isFinite(one)
            && Math.abs(one - other) <= TOLERANCE * Math.max(1, Math.abs(one)));
  }

  private static String text(Object value) {
    if (value instanceof Row row) {
      return text(row.toSeq());
    } else if (value instanceof scala.collection.Seq<?> items) {
      return Arrays.stream(Scala.array(items)).map(Comparison::text).toList().toString();
    } else if (value instanceof byte[] bytes) {
      return Arrays.toString(bytes);
    }
    return value instanceof String string ? "'" + string + "'" : String.valueOf(value);
  }
}
