package dev.sash.over.layout;

import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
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
        || (input instanceof InMemoryRelation cached
            && cached.cachedPlan().outputPartitioning().numPartitions() == 1);
  }

  /** Whether the rows may be in an order that the user gave them. */
  public static boolean mayBeSorted(LogicalPlan input) {
    if (input instanceof Sort || isKeyless(input)) {
      return true;
    } else if (input instanceof Aggregate || isShuffle(input) || input instanceof Range) {
      return false;
    }
    return isBucketed(input)
        || (input.children().isEmpty() && !input.outputOrdering().isEmpty())
        || input.children().exists(InputLayout::mayBeSorted);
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

  private static boolean isKeyless(LogicalPlan operator) {
    return operator instanceof Window window && window.partitionSpec().isEmpty();
  }

  private static boolean isShuffle(LogicalPlan operator) {
    return operator instanceof RepartitionOperation repartition && repartition.shuffle();
  }
}
