package dev.sash.over.spread;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.OrderedDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import scala.collection.immutable.Seq;

/**
 * Partitions that follow each other in this order. Unlike in Spark's range partitioning, equal keys
 * may lie on both sides of a boundary, so they serve a sort but no grouping.
 */
record OrderedRanges(Seq<SortOrder> order) implements Partitioning, Serializable {
  /** It is not known until the window has run, and 0 is Spark's word for that. */
  @Override
  public int numPartitions() {
    return 0;
  }

  @Override
  public boolean satisfies0(Distribution required) {
    return required instanceof UnspecifiedDistribution$
        || (required instanceof OrderedDistribution sorted
            && SortOrder.orderingSatisfies(order, sorted.ordering()));
  }
}
