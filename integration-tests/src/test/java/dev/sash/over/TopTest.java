package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.RowBytes;
import dev.sash.testing.Sessions;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Top-N and deduplication by hash. */
class TopTest {
  /** Enough rows that candidates are sifted, with ties in v and nulls in both columns. */
  private static final String ROWS =
      "(SELECT id, nullif(pmod(hash(id), 500), 7) k, nullif(pmod(hash(id, 1), 40), 3) v FROM range(0, 200000, 1, 2))";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "row_number | PARTITION BY k ORDER BY v DESC, id | n = 1",
        "row_number | PARTITION BY k ORDER BY id DESC | n <= 3",
        "row_number | PARTITION BY id ORDER BY v | n < 2",
        "row_number | PARTITION BY k ORDER BY id | n = 2",
        "rank | PARTITION BY k ORDER BY v | 3 <=> n",
        "row_number | ORDER BY v NULLS LAST, id | n BETWEEN 1500 AND 2000",
        "rank | PARTITION BY k ORDER BY v | 1 = n",
        "rank | PARTITION BY k, v ORDER BY md5(string(id % 90)) DESC | n IN (1, 3) AND id % 2 = 0",
        "rank | PARTITION BY id % 2 ORDER BY id > 5 | 8 > n",
        "dense_rank | PARTITION BY concat('a key of some length ', k) ORDER BY v DESC NULLS FIRST | n = 2 OR n = 4",
        "dense_rank | PARTITION BY if(id % 2 = 0, -0D, k % 3) ORDER BY if(v = 9, double('NaN'), v) DESC | n <= 2",
        "rank | PARTITION BY concat(if(id % 2 = 0, 'k', 'K'), k) COLLATE UTF8_LCASE ORDER BY array(v) | n = 1"
      })
  void sortsOnlyTheBestRows(String function, String window, String filter) {
    Dataset<Row> query =
        RowBytes.assertSame(
            Sessions.flagsOff(),
            "SELECT * FROM (SELECT *, %s() OVER (%s) n FROM %s) WHERE %s"
                .formatted(function, window, ROWS, filter),
            "SashTop");

    assertThat(Plans.last(query)).doesNotContain("Window");
    assertThat(Plans.last(query)).contains("SORTED").doesNotContain("Sort");
  }

  @Test
  void losersDoNotCrossTheShuffle() {
    Dataset<Row> query = latest("k", ROWS);
    assertThat(Plans.last(query)).doesNotContain("Sort");

    assertThat(Plans.metric(Plans.named("SashExchange", query).get(0), "shuffleRecordsWritten"))
        .isEqualTo(2 * 500);
  }

  @Test
  void theMapSideGivesUpOnKeysThatNeverRepeat() {
    Dataset<Row> query = latest("-id", "range(0, 800000, 1, 2)");

    List<SparkPlan> tops = Plans.named("SashTop", query);
    assertThat(Plans.metric(tops.get(1), "peakMemory"))
        .isLessThan(Plans.metric(tops.get(0), "peakMemory") / 2);
  }

  @Test
  void aWindowWithMoreCallsGetsOnlyTheBestRows() {
    Dataset<Row> query =
        RowBytes.assertSame(
            Sessions.flagsOff(),
            "SELECT * FROM (SELECT *, rank() OVER w n, sum(id) OVER (PARTITION BY k ORDER BY v, id ROWS UNBOUNDED PRECEDING) s FROM %s WINDOW w AS (PARTITION BY k ORDER BY v, id))  WHERE n <= 2"
                .formatted(ROWS),
            "SashTop");

    assertThat(Plans.metric(Plans.named("SashWindow", query).get(0), "numOutputRows"))
        .isEqualTo(2 * 500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n > 1", "n = 1 OR v = 2", "n <= k"})
  void aFilterThatBoundsNoRankKeepsEveryRow(String filter) {
    Dataset<Row> query =
        RowBytes.assertSame(
            Sessions.flagsOff(),
            "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY v) n FROM %s WHERE id < 9000) WHERE %s"
                .formatted(ROWS, filter),
            "SashWindow");

    assertThat(Plans.named("SashTop", query)).isEmpty();
  }

  private static Dataset<Row> latest(String key, String rows) {
    return RowBytes.assertSame(
        Sessions.flagsOff(),
        "SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY %s ORDER BY id DESC) n FROM %s) WHERE n = 1"
            .formatted(key, rows),
        "SashTop");
  }
}
