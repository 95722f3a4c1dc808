package dev.sash.over.spread;

import java.io.Serializable;
import org.apache.spark.Partition;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Option;

/** Has one task read all partitions in their order. Spark's coalescer orders them by host. */
record InOrder() implements PartitionCoalescer, Serializable {
  static RDD<InternalRow> gather(RDD<InternalRow> rows) {
    return rows.coalesce(1, false, Option.apply(new InOrder()), null);
  }

  @Override
  public PartitionGroup[] coalesce(int most, RDD<?> rows) {
    PartitionGroup all = new PartitionGroup(Option.empty());
    for (Partition partition : rows.partitions()) {
      all.partitions().$plus$eq(partition);
    }
    return new PartitionGroup[] {all};
  }
}
