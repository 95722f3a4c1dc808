package dev.sash.over.layout;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.plan.PhysicalPlans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/** What a logical plan shows of the layout in which a window finds its rows. */
public final class InputLayout {
  private InputLayout() {}

  /** Whether the rows are in one partition before any window has gathered them. */
  public static boolean isOnePartition(LogicalPlan input) {
    if (input instanceof Project || input instanceof Filter || input instanceof Window) {
      return isOnePartition(input.children().head());
    }
    return input instanceof GlobalLimit
        || (input instanceof WindowGroupLimit limit && limit.partitionSpec().isEmpty())
        || (input instanceof RepartitionOperation shuffle && shuffle.numPartitions() == 1)
        || (input instanceof Range range && range.numSlices().contains(1))
        || (input instanceof Aggregate total && total.groupingExpressions().isEmpty())
        || (input instanceof LogicalRDD saved && saved.outputPartitioning().numPartitions() == 1)
        || (input instanceof InMemoryRelation cached && givesOnePartition(cached.cachedPlan()));
  }

  public static boolean isBucketed(LogicalPlan input) {
    return input instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && files.bucketSpec().isDefined();
  }

  /** One partition serves every operator, so Spark's plan may have no shuffle above these rows. */
  static boolean mayBeOnePartition(LogicalPlan rows) {
    if (rows instanceof LogicalQueryStage stage) {
      return mayBeOnePartition(stage.logicalPlan());
    }
    return isKeyless(rows)
        || isOnePartition(rows)
        || (!isShuffle(rows) && rows.children().exists(InputLayout::mayBeOnePartition));
  }

  /** The columns that may hold the same values as one another, so that either serves as a key. */
  static List<AttributeSet> twins(LogicalPlan rows) {
    List<AttributeSet> twins = new ArrayList<>();
    LogicalPlan operator = rows instanceof LogicalQueryStage stage ? stage.logicalPlan() : rows;
    Scala.list(operator.children()).forEach(child -> twins.addAll(twins(child)));
    Scala.list(operator.expressions()).stream()
        .flatMap(Columns::descendants)
        .forEach(
            part -> {
              if (part instanceof Alias alias && alias.child() instanceof Attribute column) {
                twins.add(Columns.set(Scala.seqOf(alias.toAttribute(), column)));
              } else if (operator instanceof Join
                  && (part instanceof EqualTo || part instanceof EqualNullSafe)) {
                twins.add(part.references());
              }
            });
    return twins;
  }

  private static boolean givesOnePartition(SparkPlan plan) {
    return PhysicalPlans.behind(plan).orElse(plan).outputPartitioning().numPartitions() == 1;
  }

  private static boolean isKeyless(LogicalPlan operator) {
    return operator instanceof Window window && window.partitionSpec().isEmpty();
  }

  private static boolean isShuffle(LogicalPlan operator) {
    return operator instanceof RepartitionOperation repartition && repartition.shuffle();
  }
}
