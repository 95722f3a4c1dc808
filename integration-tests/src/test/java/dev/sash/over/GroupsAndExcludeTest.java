package dev.sash.over;

import static dev.sash.over.Tables.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
@Tag("slow")
@net.jqwik.api.Tag("slow")
class GroupsAndExcludeTest {
  private static final List<String> EXCLUSIONS = List.of("CURRENT ROW", "GROUP", "TIES");

  /** Enough rows for several batches, in few or many partitions, with short and long ties. */
  private static final String TABLE =
      """
      (SELECT CAST(id AS INT) id, id %% %d AS p, nullif(id * 7919 %% %d, 3) AS k,
              CASE WHEN id %% 7 > 0 THEN id * id %% 101 END AS n FROM range(%d) r(id))""";

  @Property(seed = "15", tries = 20)
  void agreesWithDuckDb(@ForAll long seed) throws SQLException {
    Random random = new Random(seed);
    int rows = pick(random, List.of(30, 500, 9000));
    String table =
        TABLE.formatted(pick(random, List.of(1, 3, 200)), pick(random, List.of(2, 23, 997)), rows);
    boolean total = random.nextInt(3) == 0;
    String order =
        "PARTITION BY p ORDER BY k%s NULLS %s%s"
            .formatted(
                pick(random, List.of("", " DESC")),
                pick(random, List.of("FIRST", "LAST")),
                total ? ", id" : "");
    List<String> calls =
        new ArrayList<>(
            List.of(
                "count(*)", "sum(n)", "min(n)", "max(n)", "avg(n)", "var_pop(n)", "bit_xor(n)"));
    // DuckDB rescans each frame for these.
    if (rows < 1000) {
      calls.addAll(List.of("median(n)", "count(DISTINCT n)"));
    }
    if (total) {
      calls.addAll(List.of("first_value(n)", "last_value(n)", "nth_value(n, 3)"));
    }
    List<String> columns = new ArrayList<>();
    for (int window = 0; window < 2; window++) {
      String unit = pick(random, List.of("GROUPS", total ? "ROWS" : "RANGE"));
      boolean plain = unit.equals("GROUPS") && random.nextBoolean();
      String frame = frame(random, unit) + (plain ? "" : " EXCLUDE " + pick(random, EXCLUSIONS));
      for (String call : calls) {
        columns.add(
            "CAST(%s OVER (%s %s) AS DOUBLE) near%d".formatted(call, order, frame, columns.size()));
      }
    }
    String sql = "SELECT id, %s FROM %s".formatted(String.join(", ", columns), table);
    SparkSession spark = Sessions.flagsOff();
    if (random.nextBoolean()) {
      spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", 100);
    }
    Dataset<Row> query = spark.sql(sql);
    Answers.assertSame(inDuckDb(sql + " ORDER BY id"), Answers.of(query), "DuckDB's " + sql);
    assertThat(Plans.last(query)).contains("SashWindow").doesNotContain(": naive");
  }

  /** A list says which rows the frame has, and folding them anew says what each call must give. */
  @ParameterizedTest
  @MethodSource("seeds")
  void everyAlgorithmAgreesWithFoldingThePlainFrameLessItsHole(long seed) {
    SparkVersion.assumeAtLeast("4.2");
    Random random = new Random(seed);
    List<Row> rows = Tables.rows(random).stream().limit(250).toList();
    Windows windows = new Windows(random);
    String frame = windows.spec() + " " + windows.frame();
    String exclusion = pick(random, EXCLUSIONS);
    String any = pick(random, Tables.ORDERABLE);
    String kept =
        Map.of(
                "CURRENT ROW", "e.id <> id",
                "GROUP", "e.peers <> peers",
                "TIES", "e.peers <> peers OR e.id = id")
            .get(exclusion);
    String sql =
        """
        SELECT id, list = transform(filter(whole_frame, e -> %s), e -> e.id)
               AND third <=> get(list, 2) AND second <=> get(present, 1) AS right_rows,
               * EXCEPT (id, list, whole_frame, present)
        FROM (SELECT id, peers, collect_list(id) OVER w list, collect_list(struct(id, peers)) OVER plain whole_frame,
          nth_value(id, 3) OVER w third, nth_value(m, 2) IGNORE NULLS OVER w second, collect_list(m) OVER w present,
          min(%2$s) OVER w, max(dbl) OVER w, max_by(id, %2$s) OVER w, first(%2$s, true) OVER w, last(str) OVER w,
          count(%2$s) FILTER (WHERE m > 9) OVER w, sum(%3$s) OVER w, avg(DISTINCT cents) OVER w, bit_or(big) OVER w,
          sum(dbl) OVER w near1, stddev(dbl) OVER w near2, covar_pop(dbl, other) OVER w near3,
          percentile(whole, 0.3) OVER w, mode(tiny, true) OVER w, approx_count_distinct(%2$s) OVER w,
          sort_array(collect_set(small) OVER w), listagg(DISTINCT str, '-') OVER w, max_by(id, hash(id), 3) OVER w
        FROM (SELECT *, dense_rank() OVER (%4$s) peers FROM %5$s)
        WINDOW plain AS (%6$s), w AS (%6$s EXCLUDE %7$s))"""
            .formatted(
                kept,
                any,
                pick(random, Tables.EXACT_NUMBERS),
                windows.spec(),
                windows.source(),
                frame,
                exclusion);
    SparkSession spark = Sessions.flagsOn();
    Tables.register(spark, rows);
    Dataset<Row> query = spark.sql(sql);
    List<Row> actual = Answers.of(query);
    assertThat(actual).as(sql).allMatch(row -> row.getBoolean(1));
    assertThat(Plans.named("Window", query)).isEmpty();
    Answers.assertSame(actual, Answers.of(NaiveFrames.forcedIn(spark).sql(sql)), sql);
  }

  static LongStream seeds() {
    return new Random(16).longs(8);
  }

  private static String frame(Random random, String unit) {
    int reach = pick(random, List.of(2, 9, 300));
    int first = random.nextInt(2 * reach) - reach - reach / 2;
    int second = first + random.nextInt(2 * reach);
    return "%s BETWEEN %s AND %s"
        .formatted(
            unit,
            random.nextInt(5) == 0 ? "UNBOUNDED PRECEDING" : Windows.bound("%d", first),
            random.nextInt(5) == 0 ? "UNBOUNDED FOLLOWING" : Windows.bound("%d", second));
  }

  private static List<Row> inDuckDb(String sql) throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        Object[] values = new Object[result.getMetaData().getColumnCount()];
        for (int column = 0; column < values.length; column++) {
          values[column] = result.getObject(column + 1);
        }
        rows.add(RowFactory.create(values));
      }
    }
    return rows;
  }
}
