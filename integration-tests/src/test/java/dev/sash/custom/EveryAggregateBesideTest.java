package dev.sash.custom;

import static dev.sash.custom.Fixtures.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.AggregateCalls;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every aggregate in Spark's registry beside a window function, against Spark's GROUP BY. */
@Tag("slow")
class EveryAggregateBesideTest {
  private static final String COLUMNS =
      AggregateCalls.all().stream()
          .map(AggregateCalls.Call::read)
          .collect(Collectors.joining(", "));
  private static final String QUERY = "SELECT " + COLUMNS + " FROM events GROUP BY counted(8, 5)";
  private static final String TIME = "timestamp_seconds(id + 1) ts";

  private static List<String> expected;

  @BeforeAll
  static void askSpark() {
    SparkSession spark = Sessions.flagsOff();
    AggregateCalls.register(spark);
    Dataset<Row> query =
        spark.sql(
            """
            SELECT %s FROM %s LATERAL VIEW explode(array(0, 5, 10, 15)) AS opening
            WHERE id BETWEEN opening AND opening + 7 GROUP BY opening ORDER BY opening"""
                .formatted(COLUMNS, AggregateCalls.VIEW));
    expected = lines(query);
    assertThat(expected).hasSize(4);
    assertThat(Plans.executed(query)).doesNotContain("Sash");
  }

  /** The low threshold parks the windows, which stores and restores their buffers. */
  @ParameterizedTest
  @ValueSource(ints = {1000, 9})
  void inABatch(int spillThreshold) {
    SparkSession spark = Fixtures.session();
    spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", spillThreshold);
    AggregateCalls.register(spark).selectExpr("*", TIME).createOrReplaceTempView("events");
    Dataset<Row> query = spark.sql(QUERY);

    assertThat(lines(query)).isEqualTo(expected);
    assertThat(Plans.named("SashWindowFunction", query)).hasSize(1);
  }

  @Test
  void inAStreamThatRestartsWithOpenWindows(@TempDir Path folder) throws Exception {
    SparkVersion.assumeAtLeast("4.0");
    SparkSession spark = EventStream.session();
    Dataset<Row> table = AggregateCalls.register(spark);
    String input = folder.resolve("input").toString();
    List<String> output = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (rows, id) -> output.addAll(lines(rows));

    for (String part : List.of("id < 12", "id >= 12")) {
      table.where(part).write().mode("append").parquet(input);
      spark
          .readStream()
          .schema(table.schema())
          .parquet(input)
          .selectExpr("*", TIME)
          .withWatermark("ts", "0 seconds")
          .createOrReplaceTempView("events");
      spark
          .sql(QUERY)
          .writeStream()
          .option("checkpointLocation", folder.resolve("checkpoint").toString())
          .trigger(Trigger.AvailableNow())
          .foreachBatch(collect)
          .start()
          .awaitTermination();
    }

    assertThat(output).isEqualTo(expected);
  }
}
