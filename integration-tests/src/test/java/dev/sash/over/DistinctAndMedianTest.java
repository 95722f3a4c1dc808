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
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark refuses, against two oracles: a join that lists every frame, and DuckDB. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class DistinctAndMedianTest {
  private static final String LISTAGG =
      "listagg(DISTINCT str, '-') WITHIN GROUP (ORDER BY str DESC)";

  /** Spark's GROUP BY fails on LISTAGG beside a DISTINCT of another column. */
  private static final String LISTAGG_MODEL =
      "if(count(str) = 0, NULL, array_join(sort_array(collect_set(str), false), '-'))";

  /**
   * The same calls as ordinary aggregates over each frame's rows. Spark's naive collect_list says
   * which rows those are.
   */
  @Tag("slow")
  @Property(seed = "13", tries = 12)
  void agreesWithAggregatingEachFrame(@ForAll long seed) {
    Random random = new Random(seed);
    List<Row> rows = Tables.rows(random).stream().limit(random.nextBoolean() ? 150 : 600).toList();
    String number = pick(random, Tables.EXACT_NUMBERS);
    String counted = pick(random, Tables.ORDERABLE);
    String ranked = pick(random, List.of("whole", "cents", "span", "dbl + 0"));
    String direction = pick(random, List.of("", " DESC"));
    List<String> calls =
        List.of(
            "count(DISTINCT %s) # AS one".formatted(counted),
            "count(DISTINCT %s, bool) # AS two"
                .formatted(pick(random, List.of("lcase", "rec", "arr"))),
            "sum(DISTINCT %s) # AS total".formatted(number),
            "avg(DISTINCT %s) # AS mean".formatted(number),
            "sum(DISTINCT dbl) # AS near_total",
            "avg(DISTINCT whole) # AS near_mean",
            "var_pop(DISTINCT whole) # AS near_spread",
            "max(DISTINCT %s) # AS most".formatted(number),
            "sort_array(collect_list(DISTINCT str) #) AS texts",
            LISTAGG + " # AS joined",
            "median(DISTINCT %s) # AS middle_value".formatted(ranked),
            "median(%s) # AS middle".formatted(ranked),
            "percentile_cont(0.3) WITHIN GROUP (ORDER BY %s%s) # AS cont"
                .formatted(ranked, direction),
            "percentile_disc(0.8) WITHIN GROUP (ORDER BY %s%s) # AS disc"
                .formatted(ranked, direction));
    Windows windows = new Windows(random);
    String window =
        random.nextInt(7) == 0 ? "PARTITION BY part" : windows.spec() + " " + windows.frame();
    String from = "FROM %s WINDOW w AS (%s)".formatted(windows.source(), window);
    String select = calls.stream().filter(SparkVersion::accepts).collect(Collectors.joining(", "));

    SparkSession spark = Sessions.flagsOff();
    if (!window.contains("PARTITION BY")) {
      Sessions.with(spark, Sessions.STABLE_SORT);
    }
    Tables.register(spark, rows);
    Dataset<Row> model =
        Sessions.withoutSashLike(spark)
            .sql(
                """
            SELECT owner, %s
            FROM (SELECT owner, explode_outer(members) member
                  FROM (SELECT id owner, collect_list(id) OVER w members %s))
            LEFT JOIN t ON member = id GROUP BY owner"""
                    .formatted(select.replace(LISTAGG, LISTAGG_MODEL).replace("#", ""), from));
    List<Row> expected = Answers.of(model);
    SparkSession.setActiveSession(spark);
    if (random.nextBoolean()) {
      spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", 23);
    }
    String sql = "SELECT id, %s %s".formatted(select.replace("#", "OVER w"), from);
    Dataset<Row> sash = spark.sql(sql);

    Answers.assertSame(Answers.of(sash), expected, sql);
    assertThat(Plans.named("SashWindow", sash)).isNotEmpty();
    assertThat(Plans.named("SashWindow", model)).isEmpty();
    if (rows.size() <= 150) {
      Dataset<Row> naive = NaiveFrames.forcedIn(spark).sql(sql);
      Answers.assertSame(Answers.of(naive), expected, "the naive " + sql);
      assertThat(Plans.last(naive))
          .containsPattern(": (naive|running)")
          .doesNotContain("distinct set", "distinct rows", "counted tree", "two heaps");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ORDER BY id ROWS BETWEEN 40 PRECEDING AND 7 FOLLOWING",
        "PARTITION BY id % 3 ORDER BY id DESC ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
        "PARTITION BY id % 3 ORDER BY id * id % 211 RANGE BETWEEN 9 PRECEDING AND 1 PRECEDING",
        "ORDER BY id % 50"
      })
  void agreesWithDuckDb(String window) throws SQLException {
    String sql =
        """
        SELECT id, CAST(count(DISTINCT v) OVER w AS DOUBLE) n,
               CAST(sum(DISTINCT v) OVER w AS DOUBLE) total, avg(DISTINCT v) OVER w near_mean,
               median(v) OVER w middle
        FROM (SELECT CAST(id AS INT) id, nullif(id * id * 31 %% 97 %% 23, 4) v FROM range(1500) t(id))
        WINDOW w AS (%s) ORDER BY id"""
            .formatted(window);
    Dataset<Row> sash = Sessions.flagsOff().sql(sql);
    List<Row> expected = new ArrayList<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet result = duckDb.createStatement().executeQuery(sql)) {
      while (result.next()) {
        Object[] values = new Object[sash.columns().length];
        for (int column = 0; column < values.length; column++) {
          values[column] = result.getObject(column + 1);
        }
        expected.add(new GenericRowWithSchema(values, sash.schema()));
      }
    }
    Answers.assertSame(Answers.of(sash), expected, sql);
    assertThat(Plans.named("SashWindow", sash)).isNotEmpty();
  }
}
