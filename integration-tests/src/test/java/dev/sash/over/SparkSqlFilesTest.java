package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.catalyst.Scala;
import dev.sash.settings.Switches;
import dev.sash.testing.Answer;
import dev.sash.testing.Answer.Kind;
import dev.sash.testing.Claims;
import dev.sash.testing.Disturbance;
import dev.sash.testing.Executions;
import dev.sash.testing.Sessions;
import dev.sash.testing.SqlFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every query with a window in Spark's {@code sql-tests/inputs}, with Sash's thresholds at their
 * lowest, against Spark without Sash. The files leave things in the catalog, hence the JVM.
 */
@Tag("own-jvm")
@Tag("slow")
class SparkSqlFilesTest {
  private static final Pattern WINDOW =
      Pattern.compile("(?i)\\)\\s*((ignore|respect) nulls\\s+)?over\\b|\\bwindow\\s*\\(");
  private static final Pattern COMMAND =
      Pattern.compile("(?i)^(create|insert|drop|alter|set|reset|use|declare|cache)\\b");
  private static final Pattern DEFINITION =
      Pattern.compile("(?is)^create\\b.*?\\b(?:view|function)\\s+(\\w+)");

  /**
   * A build has time for every fourth query of each file. {@code bin/sash-matrix} runs them all.
   */
  private static final int STRIDE = Boolean.getBoolean("sash.everyQuery") ? 1 : 4;

  /** The columns of PostgreSQL's table, which the jar has as text. */
  private static final String TENK =
      "unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT, hundred INT, thousand INT,"
          + " twothousand INT, fivethous INT, tenthous INT, odd INT, even INT, stringu1 STRING,"
          + " stringu2 STRING, string4 STRING";

  private static final Map<String, String> LOWEST =
      Map.of(
          Switches.SPREAD_MIN_ROWS.key(), "1", "spark.sql.windowExec.buffer.spill.threshold", "1");

  /** Most of the time would go to compiling code for a few rows. */
  private static final Map<String, String> INTERPRETED =
      Map.of(
          "spark.sql.codegen.wholeStage", "false",
          "spark.sql.codegen.factoryMode", "NO_CODEGEN");

  @TempDir static Path folder;

  private final Map<String, Integer> counts = new TreeMap<>();

  @TestFactory
  Stream<DynamicTest> giveSparksAnswers() throws IOException {
    SparkSession spark = Sessions.withoutSash();
    List<String> lines = SqlFile.resource("test-data/postgresql/tenk.data").lines().toList();
    spark
        .read()
        .schema(TENK)
        .option("sep", "\t")
        .csv(spark.createDataset(lines, Encoders.STRING()))
        .write()
        .parquet(folder.resolve("tenk1").toString());
    return Stream.concat(
        SqlFile.all().stream()
            .filter(file -> file.statements().stream().anyMatch(WINDOW.asPredicate()))
            .map(file -> DynamicTest.dynamicTest(file.name(), () -> run(file))),
        Stream.of(DynamicTest.dynamicTest("Sash ran", this::sashRan)));
  }

  private void sashRan() {
    System.out.println("Queries of Spark's SQL files: " + counts);
    assertThat(counts.keySet()).contains("SashWindow", "SashSpread", "SashSort");
    assertThat(counts.get("ran on Sash")).isGreaterThan(counts.get("ran") * 3 / 4);
    assertThat(counts.get("same rows")).isGreaterThan(counts.get("ran") * 3 / 4);
  }

  private void run(SqlFile file) {
    count("files");
    Sessions.withoutSash().sql("CREATE DATABASE file").collect();
    SparkSession spark = Sessions.with(withTables(Sessions.withoutSash()), INTERPRETED);
    SparkSession sash = Sessions.with(withTables(Sessions.flagsOn()), LOWEST);
    List<String> faults = new ArrayList<>();
    List<String> pending = new ArrayList<>();
    Pattern windowed = WINDOW;
    int queries = 0;
    for (String text : file.statements()) {
      // Spark's harness registers udf as a function that gives its argument.
      String sql = text.replaceAll("\\budf\\(", "coalesce(");
      boolean hasWindow = windowed.matcher(sql).find();
      if (COMMAND.matcher(sql).find()) {
        pending.add(sql);
        Matcher definition = DEFINITION.matcher(sql);
        if (hasWindow && definition.find()) {
          windowed = Pattern.compile(windowed + "|\\b" + definition.group(1) + "\\b");
        }
      } else if (hasWindow
          && !sql.regionMatches(true, 0, "EXPLAIN", 0, 7)
          && queries++ % STRIDE == 0) {
        pending.forEach(command -> command(command, spark, sash));
        pending.clear();
        compare(sql, spark, sash).ifPresent(fault -> faults.add(sql + "\n" + fault + "\n"));
      }
    }
    Sessions.withoutSash().sql("DROP DATABASE file CASCADE").collect();
    assertThat(faults).isEmpty();
  }

  /**
   * The sessions share their tables. Many commands are meant to fail, and the rest may fail once.
   */
  private static void command(String sql, SparkSession spark, SparkSession sash) {
    boolean writes = sql.regionMatches(true, 0, "INSERT", 0, 6);
    for (SparkSession session : writes ? List.of(spark) : List.of(spark, sash)) {
      SparkSession.setActiveSession(session);
      catchThrowable(() -> session.sql(sql));
    }
    sash.sessionState().catalog().invalidateAllCachedTables();
  }

  private Optional<String> compare(String sql, SparkSession spark, SparkSession sash) {
    Answer expected;
    try {
      expected = answer(spark, sql);
    } catch (Exception failure) {
      count("fail on Spark");
      return compareFailure(failure, catchThrowable(() -> answer(sash, sql)));
    }
    count("ran");
    try (Executions executions = Executions.of(sash)) {
      Answer actual = answer(sash, sql);
      List<SparkPlan> operators = executions.operators();
      List<String> sashs =
          operators.stream()
              .map(SparkPlan::nodeName)
              .filter(name -> name.startsWith("Sash"))
              .distinct()
              .toList();
      sashs.forEach(this::count);
      if (!sashs.isEmpty()) {
        count("ran on Sash");
      }
      if (expected.agrees(actual, Kind.ROWS)) {
        count("same rows");
        if (!(spark.sql(sql).queryExecution().analyzed() instanceof Sort)) {
          return Claims.firstFalse(operators);
        }
      }
      Set<Kind> kinds = EnumSet.of(Kind.ROWS, Kind.ORDER);
      return Claims.firstFalse(operators)
          .or(
              () ->
                  expected
                      .determinedDifference(actual, kinds, round -> disturbed(round, spark, sql))
                      .map(Answer.Difference::detail));
    } catch (Exception failure) {
      return Optional.of(ExceptionUtils.getStackTrace(failure));
    }
  }

  /** Sash may accept what Spark's analysis refuses, but must raise an error that rows cause. */
  private static Optional<String> compareFailure(Exception sparks, Throwable sashs) {
    boolean right =
        sparks instanceof AnalysisException
            ? sashs == null || sashs instanceof AnalysisException
            : sashs != null
                && ExceptionUtils.getRootCause(sashs).getClass()
                    == ExceptionUtils.getRootCause(sparks).getClass();
    return right ? Optional.empty() : Optional.of("Spark: " + sparks + "\nSash: " + sashs);
  }

  private static Answer disturbed(int round, SparkSession spark, String sql) {
    SparkSession session = Disturbance.session(round, plain -> Sessions.like(spark, plain));
    session.catalog().setCurrentDatabase(spark.catalog().currentDatabase());
    return answer(session, sql);
  }

  private static Answer answer(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    Dataset<Row> query = session.sql(sql);
    List<List<Object>> rows =
        query.collectAsList().stream().map(row -> plain(row.toSeq())).toList();
    return new Answer(List.of(query.columns()), List.of(rows));
  }

  /** Values that are equal if they differ only by rounding. */
  private static List<Object> plain(scala.collection.Seq<?> values) {
    return Arrays.asList(
        Arrays.stream(Scala.array(values)).map(SparkSqlFilesTest::plainValue).toArray());
  }

  private static Object plainValue(Object value) {
    if (value instanceof Double number && Double.isFinite(number)) {
      return new BigDecimal(number, new MathContext(11)).doubleValue();
    } else if (value instanceof Row row) {
      return plain(row.toSeq());
    } else if (value instanceof scala.collection.Seq<?> values) {
      return plain(values);
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : value;
  }

  /** Those of Spark's harness that a query with a window reads. */
  private static SparkSession withTables(SparkSession session) {
    session.catalog().setCurrentDatabase("file");
    session
        .read()
        .schema(TENK)
        .parquet(folder.resolve("tenk1").toString())
        .createOrReplaceTempView("tenk1");
    return session;
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}
