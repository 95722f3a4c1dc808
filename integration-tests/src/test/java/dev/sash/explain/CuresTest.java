package dev.sash.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Sessions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * No reason can be made without a cure. Here a script gets the cure, and loses its reason once the
 * cure is followed, which {@code {before~after}} marks.
 */
class CuresTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          is off. Set it to true. | SET spark.sash.ranking.enabled={false~true}; SELECT rank() OVER (PARTITION BY k ORDER BY ts) FROM t
          lower spark.sql.shuffle.partitions. | SET spark.sql.shuffle.partitions={100000~200}; SELECT rank() OVER (PARTITION BY k ORDER BY ts) FROM t
          Start PARTITION BY with a time | SELECT rank() OVER (PARTITION BY {array(k), v~v, array(k)} ORDER BY ts) FROM t
          at most 2147483647 rows. | SELECT lead(v, {-2147483648~-2147483647}) OVER (PARTITION BY k ORDER BY ts) FROM t
          Use a plain ROWS or RANGE frame. | SELECT sum(v) OVER (ORDER BY ts {GROUPS~ROWS} 1 PRECEDING) FROM t
          Bound both ends of its frame. | SELECT percentile(v, 0.5) OVER (ORDER BY ts ROWS {UNBOUNDED~9} PRECEDING) FROM t
          or use ROWS. | SELECT nth_value(v, 2) OVER (ORDER BY v {RANGE~ROWS} BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING) FROM t
          with try_divide. | SELECT {corr(k, v) OVER w~try_divide(covar_pop(k, v) OVER w, stddev_pop(k) OVER w * stddev_pop(v) OVER w)} FROM t WINDOW w AS (ORDER BY ts ROWS 9 PRECEDING)
          is off. Set it to true. | SET spark.sash.windowSort.enabled={false~true}; SELECT rank() OVER (ORDER BY ts) FROM t
          is off. Set it to true. | SET spark.sql.adaptive.enabled={false~true}; SELECT sum(v) OVER (PARTITION BY k) FROM t
          Group by the window itself. | SELECT count(*) FROM (SELECT HOP w FROM t) GROUP BY {hour(w.start)~w}
          bounds outside the aggregate. | SELECT {max(w.end - ts)~w.end - min(ts)} FROM (SELECT ts, HOP w FROM t) GROUP BY w
          in a column before the window. | SELECT sum(x) FROM (SELECT HOP w, {rand()~r} x FROM (SELECT *, rand() r FROM t)) GROUP BY w
          Use min_by or max_by | SELECT {first(v)~min_by(v, ts)} FROM (SELECT * FROM t ORDER BY ts LIMIT 9) GROUP BY HOP
          at most 28 digits. | SELECT try_sum({v~CAST(v AS DECIMAL(28, 0))}) FROM t GROUP BY HOP
          Group by the zone too. | SELECT count(*) FROM (SELECT *, if(k = 0, 'UTC', 'Asia/Tokyo') z FROM t) GROUP BY {k~z}, window(ts, '2 days', '1 day', timezone => z)
          the window and the column apart. | SELECT count(*) FROM (SELECT ts, HOP w FROM t) GROUP BY w, {w.end - ts~ts}
          Aggregate by the window first. | SELECT sum(n) FROM (SELECT w, {1~count(*)} n FROM (SELECT HOP w FROM t){~ GROUP BY w}) JOIN range(9) ON id = second(w.end) GROUP BY w
          Compute it before the join. | SELECT l.v, count(*) FROM t l JOIN (SELECT *, 999 DIV (v + 1) h FROM t) r ON l.k = r.k AND {999 DIV (r.v + 1)~r.h} < l.v GROUP BY l.v
          into ON, if it means the same there. | SELECT l.v, count(r.v) FROM t l LEFT JOIN t r ON l.k = r.k AND r.ts < l.ts {WHERE~AND} (r.v > 5 OR r.v IS NULL) GROUP BY l.v
          as in sum(amount) * rate. | SELECT l.v, {sum(r.v * l.v)~sum(r.v) * l.v} FROM PAIRS GROUP BY l.v
          in a left join, or in a subquery. | SELECT l.v, count(r.v) FROM t l {FULL~LEFT} JOIN t r ON l.k = r.k AND r.ts < l.ts GROUP BY l.v
          the other in a FILTER. | SELECT l.v, {count(*)~count(*) FILTER (WHERE r.v > 5)} FROM PAIRS GROUP BY l.v{, r.v > 5~}
          comparisons of one column. | SELECT l.v, count(*) FROM PAIRS AND {datediff(l.ts, r.ts) <= 7~r.ts >= l.ts - INTERVAL 7 DAYS} GROUP BY l.v
          or turn on ANSI mode. | SET spark.sql.ansi.enabled=false; SELECT l.ts, count(*) FROM t l JOIN t r ON l.k = r.k AND r.v < l.v AND {l.v - r.v <= 7~r.v >= l.v - 7} GROUP BY l.ts
          in a lateral subquery. | {SELECT l.k, median(r.v) FROM PAIRS GROUP BY l.k~SELECT * FROM t l, LATERAL (SELECT median(r.v) FROM t r WHERE l.k = r.k AND r.ts < l.ts)}
          Put that time first in the order. | SELECT * FROM (SELECT l.v, r.ts, row_number() OVER (PARTITION BY l.v ORDER BY {r.v DESC, r.ts~r.ts DESC, r.v} DESC) n FROM PAIRS) WHERE n = 1
          """)
  void followingTheCureRemovesTheReason(String cure, String script) {
    String choice = "\\{(.*?)~(.*?)}";
    assertThat(reasons(script.replaceAll(choice, "$1"))).contains(cure);
    assertThat(reasons(script.replaceAll(choice, "$2"))).isEqualTo("No fallbacks.");
  }

  private static String reasons(String script) {
    SparkSession spark = Sessions.flagsOn();
    spark.conf().set("spark.sash.spread.minRows", 1);
    spark.conf().set("spark.sash.join.minRowsPerKey", 1);
    spark
        .sql("SELECT id % 3 k, id v, timestamp_seconds(id) ts FROM range(0, 99, 1, 2)")
        .createOrReplaceTempView("t");
    Dataset<Row> last = null;
    for (String statement : script.split(";", -1)) {
      last =
          spark.sql(
              statement
                  .replace("HOP", "window(ts, '2 hours', '1 hour')")
                  .replace("PAIRS", "t l JOIN t r ON l.k = r.k AND r.ts < l.ts"));
    }
    return Reasons.in(last.queryExecution().executedPlan());
  }
}
