package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the windows of one query share. */
class SharingTest {
  private final SparkSession spark = session(Sessions.withoutSash());
  private final SparkSession sash = session(Sessions.flagsOn());

  /** Each window is its keys, a slash and its order. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          p/id; m/id; p/k,id               | 3 | 2 | 3
          p,m/id; k/id; p/id               | 3 | 2 | 3
          p/id; m/id; k/id; p,m/id; m/-id  | 4 | 3 | 5
          p/k; p/m; p/k,id                 | 1 | 1 | 2
          p,m/id; p,k/id                   | 2 | 2 | 2
          p/id; /id; p/k                   | 1 | 1 | 3
          """)
  void windowsShareShufflesAndSorts(String windows, int onSpark, int shuffles, int sorts) {
    String calls =
        Arrays.stream(windows.split("; "))
            .map(window -> window.replaceFirst("^([^/])", "PARTITION BY $1"))
            .map(window -> "sum(whole) OVER (%s)".formatted(window.replace("/", " ORDER BY ")))
            .collect(Collectors.joining(", "));
    // Rows that are sorted afterwards may be left in any layout.
    String sql = "SELECT id, %s FROM t ORDER BY str".formatted(calls);
    Dataset<Row> baseline = spark.sql(sql);
    Dataset<Row> query = sash.sql(sql);
    Answers.assertSame(Answers.of(query), Answers.of(baseline), sql);
    assertThat(shuffles(baseline)).isEqualTo(onSpark);
    assertThat(shuffles(query)).isEqualTo(shuffles);
    assertThat(Plans.named("SashSort", query)).hasSize(sorts);
  }

  @Test
  void aWindowStaysAboveTheOneThatItReadsAndUnderItsFilter() {
    for (String sql :
        List.of(
            """
            SELECT id, x, sum(y) OVER (PARTITION BY p ORDER BY id) FROM (SELECT *,
              sum(m) OVER (PARTITION BY p ORDER BY k) x, sum(m) OVER (PARTITION BY m ORDER BY id) y
              FROM t)""",
            """
            SELECT id, x, y FROM (SELECT *, sum(m) OVER (PARTITION BY p ORDER BY k) x,
              sum(m) OVER (PARTITION BY m ORDER BY id) y, rank() OVER (PARTITION BY p ORDER BY id) n
              FROM t) WHERE n = 1""")) {
      Dataset<Row> query = sash.sql(sql);
      Answers.assertSame(Answers.of(query), Answers.of(spark.sql(sql)), sql);
      assertThat(count(query, "Exchange")).isEqualTo(3);
    }
  }

  @Test
  void equalCallsAreEvaluatedOnce() {
    Dataset<Row> query =
        sash.sql(
            "SELECT max(m) OVER w a, MAX(M) OVER w + 1 b, max(k) OVER w c FROM t"
                + " WINDOW w AS (ORDER BY id ROWS 3 PRECEDING)");
    assertThat(Plans.named("SashWindow", query).get(0).simpleString(99))
        .containsPattern("algorithms: \\[max\\(m\\)[^,]*, max\\(k\\)[^,]*]");
  }

  private static long shuffles(Dataset<Row> query) {
    return count(query, "Exchange")
        - Plans.last(query).lines().filter(line -> line.contains("rangepartitioning")).count();
  }

  private static long count(Dataset<Row> query, String operator) {
    return Plans.named(operator, query).size() + Plans.named("Sash" + operator, query).size();
  }

  private static SparkSession session(SparkSession session) {
    Tables.register(session, Tables.rows(new Random(1)));
    session.conf().set("spark.sql.leafNodeDefaultParallelism", 2);
    return session;
  }
}
