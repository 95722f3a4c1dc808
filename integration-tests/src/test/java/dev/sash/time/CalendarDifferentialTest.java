package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark has no calendar windows, so they are compared with DuckDB's and with copying rows. */
@Tag("slow")
class CalendarDifferentialTest {
  /** Seconds from 1948 to 2050, a little under 13 days apart. */
  private static final String SECONDS = "(id * 1071493 - 690000000)";

  /** The rules coincide where the origin is no later than the 28th and no boundary is in a gap. */
  @ParameterizedTest
  @CsvSource({
    "1 month,,",
    "3 months,,",
    "5 months,,",
    "1 year,,",
    "7 years,,",
    "1 week,UTC,",
    "10 days,UTC,",
    "90 minutes,UTC,",
    "1 day,Europe/Berlin,",
    "2 weeks,America/New_York,",
    "1 month,Australia/Sydney,",
    "3 days,,2011-05-17 06:30:00",
    "7 hours,,1999-12-31 23:59:59",
    "2 months,,2020-02-01 00:00:00",
  })
  void tumblingStartsAreDuckDbs(String size, String zone, String origin) throws SQLException {
    String time = zone == null ? "make_timestamp(%s * 1000000)" : "to_timestamp(%s)";
    String bucket =
        "time_bucket(INTERVAL '%s', %s%s%s)"
            .formatted(
                size,
                time.formatted(SECONDS),
                zone == null ? "" : ", '" + zone + "'",
                origin == null ? "" : ", TIMESTAMP '" + origin + "'");
    List<Long> expected = new ArrayList<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet starts =
            duckDb
                .createStatement()
                .executeQuery(
                    "SELECT epoch_us(" + bucket + ") FROM range(3000) t(id) ORDER BY id")) {
      while (starts.next()) {
        expected.add(starts.getLong(1));
      }
    }

    String window =
        "window(%s, '%s'%s%s)"
            .formatted(
                SECONDS,
                size,
                zone == null ? "" : ", timezone => '" + zone + "'",
                origin == null ? "" : ", origin => '" + origin + "'");
    assertThat(
            Sessions.flagsOff()
                .sql("SELECT unix_micros(" + window + ".start) FROM range(3000)")
                .as(Encoders.LONG())
                .collectAsList())
        .hasSize(3000)
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "window(ts, '3 days', '2 days', '150 minutes', timezone => 'Europe/Berlin')",
        "window(ts, '2 months', '1 day', timezone => 'Pacific/Apia')",
        "window(ts, '45 days', '1 month', origin => '2000-01-31')",
        "cumulate_window(ts, '1 day', '5 hours', timezone => 'America/Sao_Paulo')",
        "cumulate_window(ts, '1 quarter', '1 day', timezone => 'Pacific/Apia')",
        "cumulate_window(ts, '50 hours', '7 hours')",
      })
  void slicesGiveWhatCopiesGive(String window) {
    SparkSession spark = Sessions.flagsOff();
    // Six years around the day that Samoa left out, dense in one key and sparse in the other.
    spark
        .sql(
            "SELECT id, id % 50 = 0 k, timestamp_seconds(1230000000 + pmod(hash(id), 190000000)) ts"
                + " FROM range(0, 4000, 1, 3)")
        .createOrReplaceTempView("events");
    String sql =
        "SELECT window, k, count(*), sum(id), max(ts), count(DISTINCT id %% 9) FROM (SELECT %s *, %s FROM events) GROUP BY ALL";
    Dataset<Row> sliced = spark.sql(sql.formatted("", window));
    Dataset<Row> copied = spark.sql(sql.formatted("/*+ REPARTITION(2) */", window));

    Results.assertSame(window, sliced.collectAsList(), copied.collectAsList());
    assertThat(Plans.executed(sliced)).contains("SashCombineSlices");
    assertThat(Plans.executed(copied)).doesNotContain("SashCombineSlices");
  }
}
