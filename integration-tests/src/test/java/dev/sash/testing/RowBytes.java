package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Compares a query's rows without Sash and with it, byte for byte and in any order. */
public final class RowBytes {
  private RowBytes() {}

  /** Sash's plan must have the operator. Leaves Sash on, and returns the query that it ran. */
  public static Dataset<Row> assertSame(SparkSession spark, String sql, String operator) {
    Dataset<Row> baseline = Sessions.withoutSashLike(spark).sql(sql);
    List<ByteBuffer> expected = of(baseline);
    assertThat(Plans.executed(baseline)).doesNotContain("Sash");
    SparkSession.setActiveSession(spark);
    spark.conf().set(Sessions.ONE_SWITCH, true);
    Dataset<Row> query = spark.sql(sql);
    List<ByteBuffer> actual = of(query);

    assertThat(Plans.named(operator, query))
        .as("%s in %s", operator, Plans.last(query))
        .isNotEmpty();
    assertThat(actual.size()).as("rows of " + sql).isEqualTo(expected.size());
    assertThat(actual.equals(expected)).as("the same rows of " + sql).isTrue();
    return query;
  }

  private static List<ByteBuffer> of(Dataset<Row> query) {
    return Arrays.stream(query.queryExecution().executedPlan().executeCollect())
        .map(row -> ByteBuffer.wrap(((UnsafeRow) row).getBytes()))
        .sorted()
        .toList();
  }
}
