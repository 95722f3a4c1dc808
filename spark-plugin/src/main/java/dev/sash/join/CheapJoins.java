package dev.sash.join;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.filter.Conditions;
import dev.sash.join.condition.CannotJoin;
import dev.sash.join.condition.JoinCondition;
import dev.sash.join.condition.Safety;
import dev.sash.join.condition.Steps;
import dev.sash.join.condition.Values;
import dev.sash.join.condition.WrittenJoin;
import dev.sash.settings.Switches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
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
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.math.BigInt;

/**
 * Leaves a join to Spark where its own plan reads or moves less than a sort of both sides would.
 */
final class CheapJoins {
  private static final int SAMPLE_ROWS = 2048;

  private final SparkSession session;
  private final SQLConf conf;
  private final WrittenJoin join;
  private final List<JoinCondition.Key> keys;

  CheapJoins(SparkSession session, WrittenJoin join) {
    this.session = session;
    this.conf = session.sessionState().conf();
    this.join = join;
    this.keys = join.condition().keys();
  }

  void check() {
    List<Expression> leftKeys = keys.stream().map(JoinCondition.Key::left).toList();
    List<Expression> rightKeys = keys.stream().map(JoinCondition.Key::right).toList();
    checkPruning(join.right(), rightKeys, join.left());
    checkBroadcast(join.right(), rightKeys);
    if (!join.outer()) {
      checkPruning(join.left(), leftKeys, join.right());
      checkBroadcast(join.left(), leftKeys);
    }
  }

  private void checkPruning(LogicalPlan side, List<Expression> sideKeys, LogicalPlan other) {
    Steps steps = new Steps(side, step -> true);
    if (conf.dynamicPartitionPruningEnabled()
        && steps.base() instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && sideKeys.stream()
            .anyMatch(
                key ->
                    steps
                        .inlined(key)
                        .references()
                        .forall(
                            column ->
                                files.partitionSchema().getFieldIndex(column.name()).isDefined()))
        && other.exists(
            operator ->
                operator instanceof Filter filter
                    && !Conditions.conjuncts(filter.condition()).stream()
                        .allMatch(IsNotNull.class::isInstance))) {
      throw new CannotJoin(
          "Spark may skip the partitions of one side whose keys a filter removes from the other");
    }
  }

  /**
   * A broadcast join shuffles nothing, and costs each row of the other side as many steps as its
   * key has rows here.
   */
  private void checkBroadcast(LogicalPlan side, List<Expression> sideKeys) {
    int fewest = Switches.JOIN_MIN_ROWS_PER_KEY.get(conf);
    Steps steps = new Steps(side, step -> true);
    LogicalPlan table = steps.base();
    List<Expression> values = sideKeys.stream().map(steps::inlined).toList();
    if (fewest == 1 || !isBroadcast(side)) {
      return;
    } else if (!isCheapToSample(table) || !values.stream().allMatch(Safety::cannotFail)) {
      throw new CannotJoin(
          "it can broadcast a side, which may have few rows for each key. If it has many, set %s=1",
          Switches.JOIN_MIN_ROWS_PER_KEY.key());
    } else if (rowsPerKey(table, values) < fewest) {
      throw new CannotJoin(
          "it can broadcast a side that has fewer than %s rows for each key", fewest);
    }
  }

  private static boolean isCheapToSample(LogicalPlan table) {
    return table instanceof LocalRelation
        || table instanceof Range
        || table instanceof DataSourceV2Relation
        || table instanceof HiveTableRelation
        || (table instanceof InMemoryRelation cache
            && cache.cacheBuilder().isCachedColumnBuffersLoaded())
        || (table instanceof LogicalRelation relation
            && relation.relation() instanceof HadoopFsRelation);
  }

  private boolean isBroadcast(LogicalPlan side) {
    JoinHint hints = join.node().hint();
    Option<HintInfo> hint = side.equals(join.node().left()) ? hints.leftHint() : hints.rightHint();
    return hint.exists(given -> given.strategy().contains(BROADCAST$.MODULE$)) || isSmall(side);
  }

  private boolean isSmall(LogicalPlan side) {
    try {
      return side.stats().sizeInBytes().doubleValue() <= conf.autoBroadcastJoinThreshold();
    } catch (Exception unknown) {
      // A connector may have no statistics until its scan is planned.
      return true;
    }
  }

  /** From how often two of the table's first rows share a key. A wrong guess costs only time. */
  private double rowsPerKey(LogicalPlan table, List<Expression> values) {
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
    } catch (Exception unreadable) {
      // The query may never read that file.
      return 0;
    }
    Map<Long, Integer> counts = new HashMap<>();
    double pairs = 0;
    for (InternalRow row : rows) {
      pairs += 2 * (counts.merge(row.getLong(0), 1, Integer::sum) - 1);
    }
    double all = rows.length < SAMPLE_ROWS ? rows.length : Math.max(rows.length, rowsOf(table));
    return rows.length < 2 ? 1 : 1 + pairs / rows.length * (all - 1) / (rows.length - 1);
  }

  private static double rowsOf(LogicalPlan table) {
    Statistics statistics = table.stats();
    return Scala.optional(statistics.rowCount())
        .map(BigInt::doubleValue)
        .orElse(statistics.sizeInBytes().doubleValue() / Math.max(1, table.schema().defaultSize()));
  }
}
