package dev.sash.pattern.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.pattern.GeneratedPattern;
import dev.sash.testing.StoredCheckpoints;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every release must resume {@code patterns-1.zip}. Never write it again: for a new format, zip
 * what {@link #main} writes on the oldest Spark.
 */
class StoredPatternCheckpointTest {
  private static final int ROWS_PER_BATCH = 400;
  private static final int STORED_BATCHES = 2;

  /** Key 0 has pages of ordered and of held rows, and key 1 has all its state in its row. */
  private static final String[] COLUMNS = {
    "int(value % 40 = 0) k", "timestamp_seconds(60 * (1 + value)) ts", "value n", "string(value) s"
  };

  private static final String QUERY =
      """
      SELECT * FROM events MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
        MEASURES MATCH_NUMBER() AS number, PREV(a.s, 2) AS earlier, sum(n) AS total
        PATTERN (a b+) WITHIN INTERVAL 4 HOURS DEFINE b AS n > PREV(n) AND max(b.s) <> 'x')""";

  private final SparkSession spark = EventStream.session();

  public static void main(String[] arguments) throws Exception {
    StoredPatternCheckpointTest writer = new StoredPatternCheckpointTest();
    for (int batch = 0; batch < STORED_BATCHES; batch++) {
      writer.runOneBatch(Path.of(arguments[0]));
    }
    writer.spark.stop();
  }

  @Test
  void resumes(@TempDir Path folder) throws Exception {
    StoredCheckpoints.unzip("patterns-1.zip", folder);
    List<String> rows = runOneBatch(folder);
    spark
        .range(4 * ROWS_PER_BATCH)
        .toDF("value")
        .selectExpr(COLUMNS)
        .createOrReplaceTempView("events");
    assertThat(rows)
        .isNotEmpty()
        .isEqualTo(GeneratedPattern.lines(spark.sql(QUERY + " WHERE number = 2").collectAsList()));
  }

  private List<String> runOneBatch(Path checkpoint) throws Exception {
    return GeneratedPattern.lines(
        StoredCheckpoints.runOneBatch(
            spark, ROWS_PER_BATCH, COLUMNS, "150 minutes", QUERY, checkpoint));
  }
}
