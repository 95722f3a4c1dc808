package dev.sash.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.over.stream.Replay;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stands above and below one of Sash's stateful operators does not change its rows. */
@Tag("slow")
class SurroundedOperatorsTest {
  private EventStream stream;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    stream = new EventStream(folder, "1 minute");
    stream.spark.sql(
        """
        CREATE TEMPORARY VIEW nested AS
        SELECT k, ts, n, named_struct('lat', n, 'lon', -n) loc,
          array(named_struct('a', n, 'b', 10 * n)) list,
          map('x', named_struct('a', n, 'b', 100 * n)) lookup,
          named_struct('a', n, 'part', named_struct('a', n, 'b', 1000 * n)) deep
        FROM events""");
  }

  @AfterEach
  void close() throws Exception {
    stream.close();
  }

  @Test
  void fieldsOfTheColumnsThatOverCopies() throws Exception {
    stream
        .spark
        .table("nested")
        .withColumn("spent", functions.sum("n").over(Window.partitionBy("k").orderBy("ts")))
        .selectExpr("loc.lon", "list.b[0]", "lookup['x'].b", "deep.part.b", "spent")
        .createOrReplaceTempView("features");

    assertThat(rows("SELECT * FROM features"))
        .containsExactly("-1|10|100|1000|1", "-2|20|200|2000|3");
  }

  @Test
  void fieldsOfResultsAndKeysOfOver() throws Exception {
    String sql =
        """
        SELECT (lag(loc) OVER w).lon, string((collect_list(deep) OVER w).part.b), key.b
        FROM (SELECT *, named_struct('a', k, 'b', 7) key FROM nested)
        WINDOW w AS (PARTITION BY key ORDER BY ts)""";

    assertThat(rows(sql)).containsExactly("null|[1000]|7", "-1|[1000, 2000]|7");
  }

  @Test
  void fieldsOfAWindowFunctionsResults() throws Exception {
    String sql =
        """
        SELECT key.b, max(loc).lon, first(lookup)['x'].b
        FROM (SELECT *, named_struct('a', k, 'b', 7) key FROM nested) GROUP BY key, counted(2)""";

    assertThat(rows(sql)).containsExactly("7|-2|100");
  }

  @Test
  void fieldsOfAFillWhoseKeyIsNamedAsABound() throws Exception {
    String sql =
        """
        SELECT unix_seconds(window.end) DIV 60, start.b, max(loc).lon
        FROM (SELECT *, named_struct('a', k, 'b', 7) start FROM nested)
        GROUP BY start, window(ts, '10 minutes', fill => true, max_gap => '10 minutes')""";

    assertThat(rows(sql)).containsExactlyInAnyOrder("10|7|-1", "20|7|null", "30|7|-2", "40|7|null");
  }

  @Test
  void overFollowsSessionsOfTheSameKey() throws Exception {
    String sql =
        """
        SELECT unix_seconds(session_window.end) DIV 60,
          sum(total) OVER (PARTITION BY k ORDER BY window_time(session_window))
        FROM (SELECT k, session_window, sum(n) total FROM events
          GROUP BY k, session_window(ts, '5 minutes'))""";

    assertThat(rows(sql)).containsExactly("6|1", "26|3");
  }

  @Test
  void overFollowsAnAggregationOfTheSameKeys() throws Exception {
    String sql =
        """
        SELECT total, count(*) OVER (PARTITION BY k, ts ORDER BY ts)
        FROM (SELECT k, ts, sum(n) total FROM events GROUP BY k, ts)""";

    assertThat(rows(sql)).containsExactlyInAnyOrder("1|1", "2|1");
  }

  @Test
  void aWindowFunctionFollowsSessionsOfTheSameKey() throws Exception {
    String sql =
        """
        SELECT k, sum(total) FROM (
          SELECT k, window_time(session_window) ended, total FROM (
            SELECT k, session_window, sum(n) total FROM events
            GROUP BY k, session_window(ts, '5 minutes')))
        GROUP BY k, counted(2)""";

    assertThat(rows(sql)).containsExactly("1|3");
  }

  private List<String> rows(String sql) throws Exception {
    stream.start(sql);
    List<String> rows =
        stream.process(Event.at(1, 1, "", 1), Event.at(21, 1, "", 2), Event.at(99, 2, "", 0));
    Replay.assertWindows(stream, 1);
    return rows;
  }
}
