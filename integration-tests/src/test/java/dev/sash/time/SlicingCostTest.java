package dev.sash.time;

import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.expressions.Aggregator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a sliced aggregation costs, counted and not timed. */
@Tag("slow")
class SlicingCostTest {
  private static final AtomicLong UPDATES = new AtomicLong();
  private static final AtomicLong MERGES = new AtomicLong();

  private final SparkSession spark = Sessions.flagsOn();

  @ParameterizedTest
  @ValueSource(ints = {10, 1000})
  void aRowIsAggregatedOnceAndAWindowTakesAFewMerges(int overlap) {
    UPDATES.set(0);
    MERGES.set(0);
    spark.udf().register("counted", udaf(new CountedSum(), Encoders.LONG()));
    Dataset<Row> query =
        spark.sql(
            "SELECT counted(1L) FROM range(0, 9000, 1, 1)"
                + " GROUP BY window(id DIV 3, '%d seconds', '1 second')".formatted(overlap));

    long total = query.collectAsList().stream().mapToLong(row -> row.getLong(0)).sum();

    SparkPlan combine = Plans.named("SashCombineSlices", query).get(0);
    long windows = Plans.metric(combine, "numOutputRows");
    assertThat(total).isEqualTo(9000L * overlap);
    assertThat(windows).isEqualTo(3000 + overlap - 1);
    assertThat(UPDATES.get()).isEqualTo(9000);
    assertThat(MERGES.get()).isLessThan(6 * windows);
    // A slice near the edge of a block, as those after 1970-01-01 are, goes to two blocks.
    assertThat(Plans.metric(combine, "numSlices")).isBetween(3000L, 3200L + overlap);
  }

  @Test
  void buffersThatGrowDoNotTakeQuadraticMemory() {
    Dataset<Row> query =
        spark.sql(
            "SELECT size(collect_list(repeat('x', 8000) || id)) FROM range(210)"
                + " GROUP BY window(id, '200 seconds', '1 second')");

    assertThat(query.collectAsList().stream().mapToInt(row -> row.getInt(0)).sum())
        .isEqualTo(210 * 200);
    // All 200 suffixes would take 160 MB.
    assertThat(Plans.metric(Plans.named("SashCombineSlices", query).get(0), "peakMemory"))
        .isBetween(200 * 8000L, 80_000_000L);
  }

  @ParameterizedTest
  @CsvSource({"sum, 3", "count, 1"})
  void aDistinctValueReachesEachOfItsWindowsOnceOrIsOnlyCounted(
      String function, int rowsPerWindow) {
    Dataset<Row> query =
        spark.sql(
            "SELECT "
                + function
                + "(DISTINCT id % 3) FROM range(9000)"
                + " GROUP BY window(id DIV 30, '100 seconds', '1 second')");
    assertThat(query.collectAsList()).hasSize(399).containsOnly(RowFactory.create(3L));
    assertThat(Plans.metric(Plans.named("SashCombineSlices", query).get(0), "numOutputRows"))
        .isEqualTo(rowsPerWindow * 399L);
  }

  @Test
  void thePlanDoesNotGrowWithTheOverlap() {
    String sql = "SELECT count(%s id) FROM range(9) GROUP BY window(id, '%d seconds', '1 second')";
    for (String distinct : new String[] {"", "DISTINCT"}) {
      assertThat(Plans.executed(spark.sql(sql.formatted(distinct, 10_000_000))).length())
          .isLessThan(Plans.executed(spark.sql(sql.formatted(distinct, 100_000))).length() + 200);
    }
  }

  @Test
  void aQueryWithoutKeysSpreadsOverTasks() {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    assertThat(
            spark
                .sql(
                    "SELECT DISTINCT spark_partition_id() FROM (SELECT count(*) FROM range(999)"
                        + " GROUP BY window(id, '2 seconds', '1 second'))")
                .collectAsList())
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DISTINCT"})
  void aSmallInputWithManyWindowsIsNotBroadcast(String distinct) {
    String sql =
        "SELECT * FROM range(1000000000) JOIN (SELECT %s id, window(id, '%d seconds', '1 second')"
            + " FROM range(1000)) USING (id)";
    assertThat(Plans.executed(spark.sql(sql.formatted(distinct, 2)))).contains("Broadcast");
    assertThat(Plans.executed(spark.sql(sql.formatted(distinct, 100_000))))
        .doesNotContain("Broadcast");
  }

  static final class CountedSum extends Aggregator<Long, Long, Long> {
    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long reduce(Long sum, Long value) {
      UPDATES.incrementAndGet();
      return sum + value;
    }

    @Override
    public Long merge(Long left, Long right) {
      MERGES.incrementAndGet();
      return left + right;
    }

    @Override
    public Long finish(Long sum) {
      return sum;
    }

    @Override
    public Encoder<Long> bufferEncoder() {
      return Encoders.LONG();
    }

    @Override
    public Encoder<Long> outputEncoder() {
      return Encoders.LONG();
    }
  }
}
