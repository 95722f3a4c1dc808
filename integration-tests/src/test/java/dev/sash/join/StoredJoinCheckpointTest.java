package dev.sash.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.testing.StoredCheckpoints;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every release must resume {@code joins-1.zip}. Never write it again: for a new format, zip what
 * {@link #main} writes on the oldest Spark.
 */
class StoredJoinCheckpointTest {
  private static final int ROWS_PER_BATCH = 60;
  private static final int STORED_BATCHES = 2;

  /** Three rows of a key have each time. */
  private static final String[] COLUMNS = {
    "value % 2 k", "timestamp_seconds(60 * (1 + value DIV 6)) ts", "value n"
  };

  private static final String QUERY =
      """
      SELECT l.n, e.n, total FROM events l ASOF JOIN events e MATCH_CONDITION (l.ts > e.ts) ON l.k = e.k,
      LATERAL (SELECT sum(n) total FROM events r
        WHERE r.k = l.k AND r.ts BETWEEN l.ts - INTERVAL 8 MINUTES AND l.ts)""";

  private final SparkSession spark = EventStream.session();

  public static void main(String[] arguments) throws Exception {
    StoredJoinCheckpointTest writer = new StoredJoinCheckpointTest();
    for (int batch = 0; batch < STORED_BATCHES; batch++) {
      writer.runOneBatch(Path.of(arguments[0]));
    }
    writer.spark.stop();
  }

  @Test
  void resumes(@TempDir Path folder) throws Exception {
    StoredCheckpoints.unzip("joins-1.zip", folder);
    List<String> rows = runOneBatch(folder);
    spark
        .range(4 * ROWS_PER_BATCH)
        .toDF("value")
        .selectExpr(COLUMNS)
        .createOrReplaceTempView("events");
    assertThat(rows).hasSizeGreaterThan(50).isSubsetOf(JoinPlanningTest.lines(spark.sql(QUERY)));
  }

  private List<String> runOneBatch(Path checkpoint) throws Exception {
    List<Row> rows =
        StoredCheckpoints.runOneBatch(
            spark, ROWS_PER_BATCH, COLUMNS, "3 minutes", QUERY, checkpoint);
    return rows.stream().map(row -> row.mkString("|")).toList();
  }
}
