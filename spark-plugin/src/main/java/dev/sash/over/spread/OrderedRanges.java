package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaSpecification;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.OrderedDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Partitions that follow each other in this order. Unlike in Spark's range partitioning, equal keys
 * may lie on both sides of a boundary, so they serve a sort but no grouping. It is an expression
 * because Spark renames and drops the columns of no other partitioning.
 */
public final class OrderedRanges extends JavaSpecification implements Partitioning {

  private final Seq<SortOrder> order;

  public OrderedRanges(Seq<SortOrder> order) {
    super(order);
    this.order = order;
  }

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

  @Override
  public Seq<Expression> children() {
    return Scala.mapped(order, key -> key);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new OrderedRanges(Scala.mapped(children, SortOrder.class::cast));
  }
}
