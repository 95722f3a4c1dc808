package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Console;
import scala.runtime.BoxedUnit;

/** Written on Spark's public API alone, so that the cluster tests can run it on every version. */
class FileStreamTest {
  private static final String QUERY =
      "SELECT window, k, sum(v), max(v) FROM events GROUP BY window(ts, '1 minute', '7 seconds'), k";

  @TempDir Path folder;

  @Test
  void sparkAndSashTakeTurnsOnOneCheckpoint() throws Exception {
    String input = folder.resolve("input").toString();
    for (int turn = 0; turn < 3; turn++) {
      boolean sash = turn % 2 == 1;
      SparkSession stock = Sessions.withoutSash();
      stock
          .range(turn * 100, turn * 100 + 130, 1, 2)
          .selectExpr("timestamp_seconds(id) ts", "id % 3 k", "hash(id) % 99 v")
          .write()
          .mode("append")
          .parquet(input);
      stock.read().parquet(input).createOrReplaceTempView("events");

      SparkSession spark = sash ? Sessions.flagsOn() : Sessions.withoutSash();
      spark
          .readStream()
          .schema(stock.table("events").schema())
          .parquet(input)
          .createOrReplaceTempView("events");
      List<Row> output = new CopyOnWriteArrayList<>();
      StreamingQuery query =
          spark
              .sql(QUERY)
              .writeStream()
              .outputMode("complete")
              .option("checkpointLocation", folder.resolve("checkpoint").toString())
              .trigger(Trigger.AvailableNow())
              .foreachBatch(
                  (VoidFunction2<Dataset<Row>, Long>)
                      (rows, batch) -> output.addAll(rows.collectAsList()))
              .start();
      query.awaitTermination();

      assertThat(output).containsExactlyInAnyOrderElementsOf(stock.sql(QUERY).collectAsList());
      assertThat(plan(query).contains("SashCombineSlices")).isEqualTo(sash);
    }
  }

  private static String plan(StreamingQuery query) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    Console.withOut(
        new PrintStream(text),
        () -> {
          query.explain();
          return BoxedUnit.UNIT;
        });
    return text.toString();
  }
}
