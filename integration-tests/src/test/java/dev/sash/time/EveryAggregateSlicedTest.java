package dev.sash.time;

import static dev.sash.time.Events.SLICED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.AggregateCalls;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every aggregate in Spark's registry is sliced, and gives Spark's result. */
class EveryAggregateSlicedTest {
  /** Beside DISTINCT, the other aggregates' buffers go on to Spark, which merges them again. */
  @ParameterizedTest
  @ValueSource(strings = {"count(*)", "count(DISTINCT id DIV 100)"})
  void inHoppingWindows(String beside) {
    String sql =
        "SELECT window, %s, %s FROM %s GROUP BY window(timestamp_seconds(id), '7 seconds', '3 seconds')"
            .formatted(
                beside,
                AggregateCalls.all().stream()
                    .map(AggregateCalls.Call::read)
                    .collect(Collectors.joining(", ")),
                AggregateCalls.VIEW);
    Dataset<Row> sparks = query(Sessions.withoutSash(), sql);
    List<Row> expected = sparks.collectAsList();
    Dataset<Row> sashes = query(Sessions.flagsOn(), sql);

    Results.assertSame(beside, sashes.collectAsList(), expected);
    assertThat(expected).hasSize(10);
    assertThat(Plans.named(SLICED, sashes)).hasSize(1);
    assertThat(Plans.named(SLICED, sparks)).isEmpty();
  }

  private static Dataset<Row> query(SparkSession spark, String sql) {
    AggregateCalls.register(spark);
    return spark.sql(sql);
  }
}
