package dev.sash.generator;

import static dev.sash.generator.StreamStep.INPUT;

import dev.sash.custom.EventStream;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.streaming.StateOperatorProgress;
import org.apache.spark.sql.types.StructType;

/** Runs a chain on a stream with Sash, and on a table in a session that lacks the plugin. */
final class StreamComparison {
  private static final String SOURCE =
      """
      SELECT k, ts, bigint(n) v, IF(n = 7, NULL, named_struct('lat', bigint(n %% 7), 'lon', bigint(100 + n %% 11), \
      'tag', named_struct('a', n %% 2, 'b', nullif(n %% 5, 0) + 10))) loc \
      FROM events WHERE ts < timestamp_micros(%d)"""
          .formatted(StreamChain.END);

  /** Spark's plainest way, which also spares the time to compile code. */
  private static final Map<String, String> BASELINE =
      Map.of(
          "spark.sql.adaptive.enabled",
          "false",
          "spark.sql.codegen.wholeStage",
          "false",
          "spark.sql.codegen.factoryMode",
          "NO_CODEGEN",
          "spark.sql.shuffle.partitions",
          "1");

  record Fault(String kind, String detail) {}

  private final StreamChain chain;
  private final List<String> forSash = new ArrayList<>(List.of(SOURCE));
  private final List<String> forSpark = new ArrayList<>(List.of(SOURCE));
  private long dropped;
  private long sashOperators;
  private int rows;

  StreamComparison(StreamChain chain) {
    this.chain = chain;
  }

  /** How many rows were compared. */
  int rows() {
    return rows;
  }

  Optional<Fault> run(Path folder) throws Exception {
    List<String> actual;
    try (EventStream stream = new EventStream(folder, chain.delayMinutes() + " minutes")) {
      Sessions.with(stream.spark, chain.settings());
      try {
        replay(stream, query(stream.spark));
      } catch (Exception failure) {
        Throwable cause = ExceptionUtils.getRootCause(failure);
        List<String> trace = ExceptionUtils.getStackTrace(cause).lines().limit(6).toList();
        return fault(cause.getClass().getSimpleName(), String.join("\n", trace));
      }
      actual = lines(stream.output());
    }
    List<String> expected = lines(table().collectAsList());
    rows = expected.size();
    if (dropped > 0) {
      return fault("rows behind the watermark", dropped + " were dropped, and none came late.");
    } else if (sashOperators
        < chain.steps().stream().filter(step -> step.kind().isSashs()).count()) {
      return fault("Sash did not run", "The stream had " + sashOperators + " of its operators.");
    } else if (!expected.equals(actual)) {
      return fault(
          "wrong rows",
          "Spark gave %d rows, and the stream %d. Only Spark gave %s. Only the stream gave %s."
              .formatted(
                  expected.size(), actual.size(), only(expected, actual), only(actual, expected)));
    }
    return Optional.empty();
  }

  /** Goes on with a step's second time wherever that claims the watermark, to test the claim. */
  private String query(SparkSession spark) {
    String sql = SOURCE;
    for (StreamStep step : chain.steps()) {
      if (step.kind() == StreamStep.Kind.DUPLICATES) {
        String view = "unique" + forSash.size();
        spark.sql(sql).dropDuplicates().createOrReplaceTempView(view);
        sql = "SELECT * FROM " + view;
      }
      sql = then(spark, sql, step.forSash(), step.forSpark());
      StructType columns = spark.sql(sql).schema();
      if (List.of(columns.fieldNames()).contains("other")) {
        boolean claims = columns.apply("other").metadata().contains(EventTimeWatermark.delayKey());
        String choice = "SELECT k, %s ts, v, loc FROM %s".formatted(claims ? "other" : "ts", INPUT);
        sql = then(spark, sql, choice, choice);
      }
    }
    String last =
        "SELECT %sk, ts, v, %s FROM %s"
            .formatted(chain.probed() ? "DISTINCT " : "", chain.fields(), INPUT);
    return then(spark, sql, last, last);
  }

  private String then(SparkSession spark, String input, String sash, String plain) {
    forSash.add(sash);
    forSpark.add(plain);
    if (!chain.inViews()) {
      return sash.replace(INPUT, "(" + input + ")");
    }
    String view = "step" + forSash.size();
    spark.sql(input).createOrReplaceTempView(view);
    return sash.replace(INPUT, view);
  }

  private void replay(EventStream stream, String sql) throws Exception {
    stream.start(sql);
    for (StreamChain.Batch batch : chain.batches()) {
      stream.process(batch.events().toArray(EventStream.Event[]::new));
      if (batch.thenRestart()) {
        stop(stream);
        stream.start(sql);
      }
    }
    stream.process(StreamChain.end());
    stop(stream);
  }

  private void stop(EventStream stream) throws Exception {
    stream.close();
    for (var progress : stream.query().recentProgress()) {
      StateOperatorProgress[] operators = progress.stateOperators();
      dropped +=
          Arrays.stream(operators)
              .mapToLong(StateOperatorProgress::numRowsDroppedByWatermark)
              .sum();
      long sashs =
          Arrays.stream(operators)
              .filter(each -> each.operatorName().equals("transformWithStateExec"))
              .count();
      sashOperators = Math.max(sashOperators, sashs);
    }
  }

  private Dataset<Row> table() {
    SparkSession spark = Sessions.with(Sessions.withoutSash(), BASELINE);
    List<Row> events =
        chain.batches().stream()
            .flatMap(batch -> batch.events().stream())
            .map(event -> RowFactory.create(event.k(), event.micros(), event.n()))
            .toList();
    Dataset<Row> result =
        spark
            .createDataFrame(events, StructType.fromDDL("k INT, micros BIGINT, n INT"))
            .selectExpr("k", "timestamp_micros(micros) ts", "n");
    String view = "events";
    for (String sql : forSpark) {
      result.createOrReplaceTempView(view);
      result = spark.sql(sql.replace(INPUT, view));
      view += "_next";
    }
    return result;
  }

  private Optional<Fault> fault(String kind, String detail) {
    return Optional.of(
        new Fault(
            kind,
            String.join(
                "\n",
                Stream.concat(forSash.stream().skip(1), Stream.of(chain.toString(), detail))
                    .toList())));
  }

  private static List<String> lines(List<Row> rows) {
    return rows.stream().map(Row::toString).sorted().toList();
  }

  private static List<String> only(List<String> these, List<String> others) {
    List<String> left = new ArrayList<>(these);
    others.forEach(left::remove);
    return left.subList(0, Math.min(3, left.size()));
  }
}
