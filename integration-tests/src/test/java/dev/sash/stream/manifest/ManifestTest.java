package dev.sash.stream.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.testing.SparkVersion;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A manifest has all that gives Sash's state its meaning, and nothing else. */
@Tag("slow")
class ManifestTest {
  private static final String ZONE = "spark.sql.session.timeZone";

  private EventStream stream;

  @BeforeEach
  void createStream(@TempDir Path folder) throws Exception {
    SparkVersion.assumeAtLeast("4.0");
    stream = new EventStream(folder, "10 minutes");
  }

  @AfterEach
  void stopStream() throws Exception {
    if (stream != null) {
      stream.close();
    }
  }

  @Test
  void overHasEveryOptionOfItsFunctionsAndKeys() throws Exception {
    String sql =
        """
        SELECT sum(n) OVER w, lag(n) OVER w, lead(n) OVER w, nth_value(n, 2) OVER w,
          mode() WITHIN GROUP (ORDER BY n) OVER w, percentile_disc(0.5) WITHIN GROUP (ORDER BY k) OVER w
        FROM (SELECT *, date(ts) day FROM events) WINDOW w AS (PARTITION BY day ORDER BY ts)""";
    run(sql);
    Map.of(
            sql.replace("lag(n)", "lag(n) IGNORE NULLS"),
            "The call lag(n",
            sql.replace("(n, 2)", "(n, 2) IGNORE NULLS"),
            "The call nth_value(n, 2)",
            sql.replace("BY n)", "BY n DESC)"),
            "The call mode(",
            sql.replace("BY k)", "BY k DESC)"),
            "The call percentile_disc(",
            sql.replace("sum(", "try_sum("),
            "The call try_sum(n)")
        .forEach(this::assertRefused);
    stream.spark.conf().set(ZONE, "Asia/Tokyo");
    assertRefused(sql, "timeZoneId of Cast Asia/Tokyo");

    stream.spark.conf().set(ZONE, "Etc/UTC");
    stream.spark.conf().set("spark.sql.ansi.enabled", false);
    stream.start(sql);
    assertThat(stream.process(Event.at(2, 1, "", 2), Event.at(20, 1, "", 3)))
        .containsExactly("1|null|2|null|1|1.0");
  }

  @Test
  void overOutlastsAZoneThatItDoesNotRead() throws Exception {
    String sql = "SELECT avg(bigint(n)) OVER (ORDER BY unix_timestamp(ts)) FROM events";
    run(sql);
    stream.spark.conf().set(ZONE, "Asia/Tokyo");
    stream.start(sql);
    assertThat(stream.process(Event.at(20, 1, "", 3))).containsExactly("1.0");
  }

  @Test
  void aWindowFunctionHasTheZoneTheOptionsAndTheWindowsInItsKey() throws Exception {
    boolean hasTop = SparkVersion.isAtLeast("4.2");
    String sql =
        "SELECT mode() WITHIN GROUP (ORDER BY n), max_by(k, n%s) FROM events GROUP BY window(ts, '1 day'), shift('06:00')"
            .formatted(hasTop ? ", 3" : "");
    run(sql);
    assertRefused(sql.replace("BY n)", "BY n DESC)"), "reverseOpt of Mode");
    assertRefused(sql.replace("max_by", "min_by"), hasTop ? "reverse of MaxMinByK" : "MinBy");
    assertRefused(sql.replace("1 day", "2 days"), "size 48 hours");
    stream.spark.conf().set(ZONE, "Asia/Tokyo");
    assertRefused(sql, "session time zone Asia/Tokyo, but the checkpoint was written with UTC");
  }

  @Test
  void sparksStateMayGainAndLoseSparksWindows() throws Exception {
    String sql = "SELECT DISTINCT ts, %s hour FROM events";
    String window = sql.formatted("window(ts, '1 hour').start");
    run(window);
    stream.start(sql.formatted("date_trunc('hour', ts)"));
    assertThat(stream.process(Event.at(1, 1, "", 1), Event.at(61, 1, "", 1))).hasSize(1);
    stream.start(window);
    assertThat(stream.process(Event.at(61, 1, "", 1), Event.at(121, 1, "", 1))).hasSize(1);
  }

  @Test
  void aCalendarWindowCountsOnlyWhereItIsStored() throws Exception {
    String sql =
        """
        WITH months AS (SELECT ts, window(ts, '1 month').start month FROM events),
          years AS (SELECT *, window(month, '1 year').start year FROM months)
        SELECT DISTINCT ts, month FROM years""";
    run(sql);
    assertRefused(sql.replace("1 month", "2 months"), "size 2 months");
    stream.start(sql.replace("1 year", "2 years"));
    assertThat(stream.process(Event.at(1, 1, "", 1), Event.at(50_000, 1, "", 1))).hasSize(1);
  }

  private void run(String sql) throws Exception {
    stream.start(sql);
    stream.process(Event.at(1, 1, "", 1));
  }

  private void assertRefused(String sql, String words) {
    assertThatThrownBy(() -> stream.start(sql)).hasMessageContainingAll("Cannot resume", words);
  }
}
