package dev.sash.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.testing.Sessions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctSetTest {
  private static final String ROWS =
      """
      SELECT %s FROM (
        SELECT nullif(int(hash(id) %% 150), 7) n, IF(id %% 2 = 0, 'key', 'KEY') k,
               element_at(array(0D, -0D, double('NaN'), -double('NaN'), n), int(1 + id %% 5)) d
        FROM range(0, 1500, 1, 1))""";

  /** Spark's ordering is the model: it calls equal what GROUP BY does. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "n",
        "n > 0",
        "tinyint(n DIV 2)",
        "d",
        "float(d)",
        "CAST(n / 4 AS DECIMAL(9, 2))",
        "CAST(n / 4 AS DECIMAL(30, 2))",
        "repeat(IF(n % 2 = 0, chr(0), 'é'), n % 20)",
        "binary(string(n))",
        "concat(k, n) COLLATE UTF8_LCASE",
        "n % 9, d, k",
        "array(named_struct('k', k COLLATE UNICODE_CI, 'd', d), NULL)"
      })
  void countsAsGroupByDoes(String values) {
    Dataset<Row> query = Sessions.flagsOff().sql(ROWS.formatted(values));
    SparkPlan plan = query.queryExecution().executedPlan();
    List<InternalRow> rows = List.of(plan.executeCollect());
    Comparator<InternalRow> ordering =
        RowOrdering.createNaturalAscendingOrdering(
            Scala.mapped(plan.output(), Attribute::dataType));
    Map<InternalRow, Long> model = new TreeMap<>(ordering);
    DistinctSet set =
        new DistinctSet(new DistinctKey(Projections.references(plan.output())), bytes -> {});
    for (int step = 0; step < rows.size() + 400; step++) {
      if (step < rows.size()) {
        assertThat(set.add(rows.get(step)))
            .isEqualTo(model.merge(rows.get(step), 1L, Long::sum) == 1);
      }
      if (step >= 400) {
        InternalRow oldest = rows.get(step - 400);
        assertThat(set.get(oldest)).isEqualTo(model.get(oldest));
        boolean last = model.compute(oldest, (row, count) -> count == 1 ? null : count - 1) == null;
        assertThat(set.remove(oldest)).isEqualTo(last);
      }
      assertThat(set.size()).isEqualTo(model.size());
      if (step % 300 == 0) {
        assertThat(set.values().stream().sorted(ordering).toList())
            .usingElementComparator(ordering)
            .containsExactlyElementsOf(model.keySet());
      }
    }
  }

  @Test
  void aNumberTakesFewBytesAndTheyAreGivenBack() {
    AtomicLong declared = new AtomicLong();
    DistinctKey key = new DistinctKey(List.of(new BoundReference(0, DataTypes.LongType, false)));
    DistinctSet set = new DistinctSet(key, declared::set);
    for (long value = 0; value < 100_000; value++) {
      set.add(new GenericInternalRow(new Object[] {value << 32}));
    }
    assertThat(declared.get()).isBetween(16 * 100_000L, 43 * 100_000L);
    set.clear();
    assertThat(declared.get()).isZero();
  }
}
