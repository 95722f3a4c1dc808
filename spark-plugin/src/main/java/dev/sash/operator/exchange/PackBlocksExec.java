package dev.sash.operator.exchange;

import dev.sash.catalyst.node.JavaUnaryExec;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** What {@link SashExchangeExec} has Spark shuffle. It is in no plan. */
public final class PackBlocksExec extends JavaUnaryExec {

  private final Partitioning partitioning;
  private final Seq<Attribute> output = BlockRecords.newFields();
  private BlockPacker.@Nullable Metrics counters;

  public PackBlocksExec(Partitioning partitioning, SparkPlan child) {
    super(partitioning, child);
    this.partitioning = partitioning;
  }

  /** Sends each block to the partition that it names. */
  Partitioning byHeader() {
    return partitioning instanceof HashPartitioning
        ? new ByNumber(output.apply(BlockRecords.PARTITION), partitioning.numPartitions())
        : partitioning;
  }

  void reportTo(SQLMetric rowBytes, SQLMetric rows) {
    counters = new BlockPacker.Metrics(rowBytes, rows);
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    RowPartitions.Rule rule = RowPartitions.Rule.of(partitioning, child.output());
    return child
        .execute()
        .mapPartitionsWithEvaluator(
            new BlockPacker.Factory(child.output(), rule, Objects.requireNonNull(counters)),
            ClassTag.apply(InternalRow.class));
  }
}
