package dev.sash.join;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.join.condition.Safety;
import dev.sash.join.condition.Steps;
import dev.sash.join.condition.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.logical.Limit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import scala.math.BigInt;

/** Estimates how many rows share a key on one side of a join. */
final class KeySample {
  private static final int SAMPLE_ROWS = 2048;
  private static final Pattern CANCELLED = Pattern.compile("Job \\d+ cancelled");

  private final LogicalPlan table;
  private final List<Expression> values;

  KeySample(LogicalPlan side, List<Expression> keys) {
    Steps steps = new Steps(side, step -> true);
    this.table = steps.base();
    this.values = keys.stream().map(steps::inlined).toList();
  }

  /** Of all keys together, from statistics alone. */
  double rows() {
    try {
      Statistics statistics = table.stats();
      return Scala.optional(statistics.rowCount())
          .map(BigInt::doubleValue)
          .orElse(
              statistics.sizeInBytes().doubleValue() / Math.max(1, table.schema().defaultSize()));
    } catch (Exception unknown) {
      // A connector may have no statistics until its scan is planned.
      return Double.POSITIVE_INFINITY;
    }
  }

  /**
   * From how often two of the table's first rows share a key, so a hot key weighs most. Empty if
   * those rows would have to be computed, or cannot be read.
   */
  OptionalDouble rowsPerKey(SparkSession session) {
    if (!isCheapToSample() || !values.stream().allMatch(Safety::cannotFail)) {
      return OptionalDouble.empty();
    }
    Expression hash = new XxHash64(Columns.concat(values, List.of(Values.number(0))));
    LogicalPlan sample =
        (LogicalPlan)
            Limit.apply(
                new Literal(SAMPLE_ROWS, DataTypes.IntegerType),
                new Project(Scala.seqOf(Columns.named("key", hash)), table));
    InternalRow[] rows;
    try {
      rows =
          session
              .sessionState()
              .executePlan(sample, CommandExecutionMode.SKIP())
              .executedPlan()
              .executeCollect();
    } catch (Exception failure) {
      if (isCancellation(failure)) {
        throw failure;
      }
      // The query may never read that file.
      return OptionalDouble.empty();
    }
    Map<Long, Integer> counts = new HashMap<>();
    double pairs = 0;
    for (InternalRow row : rows) {
      pairs += 2 * (counts.merge(row.getLong(0), 1, Integer::sum) - 1);
    }
    double all = rows.length < SAMPLE_ROWS ? rows.length : Math.max(rows.length, rows());
    return OptionalDouble.of(
        pairs == 0 ? 1 : 1 + pairs / rows.length * (all - 1) / (rows.length - 1));
  }

  /** Spark 3.5 gives a cancelled job no error class. */
  private static boolean isCancellation(Exception failure) {
    return failure instanceof InterruptedException
        || CANCELLED.matcher(String.valueOf(failure.getMessage())).find();
  }

  private boolean isCheapToSample() {
    return table instanceof LocalRelation
        || table instanceof Range
        || table instanceof DataSourceV2Relation
        || table instanceof HiveTableRelation
        || (table instanceof InMemoryRelation cache
            && cache.cacheBuilder().isCachedColumnBuffersLoaded())
        || (table instanceof LogicalRelation relation
            && relation.relation() instanceof HadoopFsRelation);
  }
}
