package dev.sash.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row of traits is all that a new aggregate needs. {@code StoredMethodsTest} has streams. */
class NewAggregateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PARTITION BY id % 3 ORDER BY id ROWS 40 PRECEDING                 | : two stacks
          PARTITION BY id % 3                                               | SashTotals
          ORDER BY id                                                       | SashSpread
          ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING      | SashSpread
          """)
  void oneRowGivesItTheQuickPlan(String window, String quick) {
    String sql =
        "SELECT int(id), modular_product(id + 2) OVER (%s) FROM range(0, 500, 1, 5)"
            .formatted(window);
    List<Row> expected =
        Answers.of(ModularProduct.register(Sessions.withoutSash(), false).sql(sql));

    for (boolean hasRow : List.of(false, true)) {
      SparkSession spark =
          Sessions.with(Sessions.flagsOn(), Map.of("spark.sash.spread.minRows", "1"));
      Dataset<Row> query = ModularProduct.register(spark, hasRow).sql(sql);
      Answers.assertSame(Answers.of(query), expected, sql);
      assertThat(Plans.last(query).contains(quick)).as(Plans.last(query)).isEqualTo(hasRow);
    }
  }
}
