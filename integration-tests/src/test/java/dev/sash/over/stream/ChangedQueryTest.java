package dev.sash.over.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream goes on with other calls and columns. Each query's first column numbers its rows. */
class ChangedQueryTest {
  private static final String WINDOWS =
      """
       FROM events WINDOW o AS (PARTITION BY k ORDER BY ts),
        w AS (PARTITION BY k ORDER BY ts RANGE INTERVAL 3 HOURS PRECEDING),
        h AS (PARTITION BY k ORDER BY ts RANGE INTERVAL 1 HOUR PRECEDING),
        named AS (PARTITION BY event_name ORDER BY ts RANGE INTERVAL 1 HOUR PRECEDING)""";

  private static final String STACKED =
      "SELECT n, sum(%2$s) OVER (ORDER BY ts ROWS 9 PRECEDING) FROM (SELECT *, %1$s OVER h %2$s "
          + WINDOWS
          + ") %3$s";

  @TempDir Path folder;
  private EventStream stream;

  @BeforeEach
  void open() throws Exception {
    stream = new EventStream(folder, "10 minutes");
  }

  @AfterEach
  void close() throws Exception {
    stream.close();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"unsaferow", "avro"})
  void keepsStateAddsWhatTheRowsAnswerAndSurvivesKills(String encoding) throws Exception {
    stream.spark.conf().set("spark.sql.streaming.stateStore.encodingFormat", encoding);
    String first =
        select(
            "text, avg(n) OVER o, sum(n) OVER o, sum(n) OVER w, percentile(n, 0.5) OVER o,"
                + " dense_rank() OVER o, lag(n, 3) OVER o, lag(nullif(n % 5, 0)) IGNORE NULLS OVER o");
    String second =
        select(
            "lag(nullif(n % 5, 0)) IGNORE NULLS OVER o, k, max(n * 2) OVER h, dense_rank() OVER o,"
                + " percentile(n, 0.5) OVER o, percentile(n, 0.25) OVER w, lag(n, 2) OVER o, sum(n) OVER o,"
                + " row_number() OVER o, lead(n + k) OVER o, upper(text)");
    stream.start(first);
    stream.process(minutes(1, 400));

    stream.start(select("sum(n) OVER h"));
    stream.killDuring(minutes(400, 420));
    assertThat(assertTablesRows(first, 420, 440)).hasSize(40);

    stream.start(second);
    stream.killDuring(minutes(440, 460));
    assertThat(assertTablesRows(second, 460, 600)).hasSize(158);
    assertThat(assertTablesRows(second, 600, 620)).hasSize(20);
  }

  @Test
  void aRefusalNamesOneCallOrColumnAndTouchesNothing() throws Exception {
    stream.start(select("sum(n) OVER h"));
    stream.process(minutes(1, 30));
    stream.close();
    Map<Path, String> before = files();

    Map.of(
            "sum(n) OVER h, sum(n) OVER w",
                "The call sum(n) RANGE BETWEEN INTERVAL '03' HOUR PRECEDING AND CURRENT ROW is new, and it reads further back",
            "max(text) OVER h",
                "the stored rows lack text. To add it all the same, set spark.sash.stream.warmUp=true",
            "sum(n) OVER h, event_name", "The column event_name is new, and the rows that wait",
            "sum(n) OVER h, lag(n) OVER o", "The call lag(n",
            "sum(n) OVER h, row_number() OVER o",
                "null in every partition that may have begun before",
            "sum(n) OVER h, count(*) OVER named",
                "with PARTITION BY [event_name], needs one more stateful operator")
        .forEach(
            (calls, words) ->
                assertThatThrownBy(() -> stream.start(select(calls)))
                    .hasMessageContaining(words)
                    .hasMessageNotContaining("struct<"));

    assertThat(files()).isEqualTo(before);
    stream.start(select("sum(n) OVER h"));
    assertThatThrownBy(
            () ->
                stream
                    .spark
                    .sql(select("max(n) OVER h"))
                    .writeStream()
                    .format("noop")
                    .option("checkpointLocation", stream.checkpoint.toString())
                    .start())
        .hasMessageContaining("still runs. Stop that first");
  }

  @Tag("slow")
  @Test
  void aLaterWindowPassesOnWhatWarmsUpAndDoesNotReadIt() throws Exception {
    String sql =
        "SELECT n, late, %s FROM (SELECT *, sum(n) OVER h total, %s late "
            + WINDOWS
            + ") WINDOW v AS (ORDER BY ts ROWS 2 PRECEDING)";
    stream.start(sql.formatted("max(total) OVER v", "count(*) OVER h"));
    stream.process(minutes(1, 100));
    stream.spark.conf().set("spark.sash.stream.warmUp", true);

    assertThatThrownBy(() -> stream.start(sql.formatted("max(late) OVER v", "count(*) OVER w")))
        .hasMessageContaining("still warming up");
    assertThat(run(sql.formatted("max(total) OVER v", "count(*) OVER w"), 100, 120))
        .hasSize(20)
        .allMatch(row -> row.isNullAt(1) && !row.isNullAt(2));
  }

  @Tag("slow")
  @Test
  void aCallThatWarmsUpIsNullAndThenTrue() throws Exception {
    stream.start(select("sum(n) OVER h"));
    stream.process(minutes(1, 200));
    stream.spark.conf().set("spark.sash.stream.warmUp", true);
    String calls =
        "sum(n) OVER h, text, count(*) OVER w, min(event_name) OVER h, lag(text, 40) OVER o, sum(n) OVER o";
    stream.start(select(calls));
    stream.killDuring(minutes(200, 230));
    stream.spark.conf().unset("spark.sash.stream.warmUp");
    assertThatThrownBy(() -> stream.start(select(calls))).hasMessageContaining("is new");
    stream.spark.conf().set("spark.sash.stream.warmUp", true);
    List<Row> rows = new ArrayList<>(run(select(calls), 230, 300));
    stream.spark.conf().unset("spark.sash.stream.warmUp");
    assertThatThrownBy(() -> stream.start(select(calls + ", max(n) OVER w")))
        .hasMessageContaining("max(n)");
    rows.addAll(run(select(calls), 300, 450));

    // The last row before the restart was that of minute 199.
    Map<Object, Row> table = byNumber(Replay.onTable(stream, select(calls)));
    int[] firstTrue = {0, 0, 200, 379, 259, 280, Integer.MAX_VALUE};
    for (Row row : rows) {
      for (int column = 1; column < firstTrue.length; column++) {
        boolean warm =
            row.getInt(0) > firstTrue[column]
                || (row.getInt(0) == firstTrue[column] && (column == 2 || column == 5));
        assertThat(row.get(column))
            .as("column %d of %s", column, row)
            .isEqualTo(warm ? table.get(row.get(0)).get(column) : null);
      }
    }
    assertThat(rows).hasSize(250);
    assertThat(
            assertTablesRows(
                select("max(n) OVER w, count(*) OVER w, max(event_name) OVER h"), 450, 470))
        .hasSize(20);
  }

  @Tag("slow")
  @Test
  void aResultMayChangeItsName() throws Exception {
    stream.spark.conf().set("spark.sql.streaming.stateStore.encodingFormat", "avro");
    stream.start(STACKED.formatted("max(n)", "x", ""));
    stream.process(minutes(1, 40));

    assertThat(assertTablesRows(STACKED.formatted("max(n)", "renamed", ""), 40, 60)).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "WHERE n > 3"})
  void aResultsNameDoesNotHideThatItsCallChanged(String filter) throws Exception {
    stream.start(STACKED.formatted("max(n)", "x", filter));
    stream.process(minutes(1, 40));

    assertThatThrownBy(() -> stream.start(STACKED.formatted("min(n)", "x", filter)))
        .hasMessageContaining("The call sum(x)");
  }

  @Tag("slow")
  @Test
  void windowsMayChangeTheirOrderAndLoseTheirLastCall() throws Exception {
    stream.start(select("sum(n) OVER w + 1, count(n) OVER named + 1"));
    stream.process(minutes(1, 100));

    assertThat(
            assertTablesRows(
                select("max(n) OVER named + 1, min(n) OVER h + 1, sum(n) OVER w + 1"), 100, 130))
        .hasSize(30);
    assertThat(assertTablesRows(select("max(n) OVER named"), 130, 160)).hasSize(30);
    assertThat(assertTablesRows(select("max(n) OVER named"), 160, 170)).hasSize(10);
    Replay.assertWindows(stream, 2);
  }

  @Test
  void aWindowHoldsOnlyThePartsThatAreRead() throws Exception {
    String sql = select("size(collect_set(text) OVER w) + 1, count(*) OVER named");

    assertThat(assertTablesRows(sql, 1, 60)).hasSize(48);
    StructType later =
        stream
            .spark
            .read()
            .format("statestore")
            .option("stateVarName", "keys_v1")
            .load(stream.checkpoint.toString())
            .selectExpr("inline(value.held_rows)")
            .schema();
    assertThat(later.fields())
        .extracting(field -> field.dataType().typeName())
        .containsExactlyInAnyOrder("timestamp", "integer", "integer");
  }

  private static String select(String calls) {
    return "SELECT n, " + calls + " " + WINDOWS;
  }

  /** A row for each minute, of two keys in turn. */
  private static Event[] minutes(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> Event.at(n, n % 2, "name" + n % 7, n))
        .toArray(Event[]::new);
  }

  private List<Row> run(String sql, int from, int to) throws Exception {
    int before = stream.output().size();
    stream.start(sql);
    stream.process(minutes(from, to));
    return stream.output().stream().skip(before).toList();
  }

  private List<Row> assertTablesRows(String sql, int from, int to) throws Exception {
    List<Row> rows = run(sql, from, to);
    Map<Object, Row> table = byNumber(Replay.onTable(stream, sql));
    rows.forEach(row -> assertThat(row).isEqualTo(table.get(row.get(0))));
    assertThat(stream.output()).extracting(row -> row.get(0)).doesNotHaveDuplicates();
    return rows;
  }

  private static Map<Object, Row> byNumber(List<Row> rows) {
    return rows.stream().collect(Collectors.toMap(row -> row.get(0), Function.identity()));
  }

  private Map<Path, String> files() throws IOException {
    try (Stream<Path> all = Files.walk(stream.checkpoint)) {
      return all.filter(Files::isRegularFile)
          .collect(
              Collectors.toMap(
                  file -> file,
                  file -> file.toFile().lastModified() + " " + file.toFile().length()));
    }
  }
}
