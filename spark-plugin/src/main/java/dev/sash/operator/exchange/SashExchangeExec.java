package dev.sash.operator.exchange;

import dev.sash.catalyst.node.JavaExchange;
import dev.sash.catalyst.shim.Exchanges;
import dev.sash.catalyst.shim.major.RowChecksums;
import dev.sash.operator.ReadsBatches;
import java.util.Arrays;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Future;
import scala.reflect.ClassTag;

/**
 * Gives the same rows in the same partitions as Spark's exchange, to any reader. It runs one of
 * those itself, on blocks of rows.
 */
public final class SashExchangeExec extends JavaExchange implements ReadsBatches {

  /** About what compression leaves of Spark's rows. */
  private static final double COMPRESSED_SHARE = 1.0 / 3;

  private static final String DATA_SIZE = "dataSize";

  private final Partitioning partitioning;
  private final SparkPlan child;
  private final ShuffleOrigin origin;
  private final Option<Object> advisorySize;
  private final transient PackBlocksExec blocks;
  private final transient ShuffleExchangeExec shuffle;
  private @Nullable Map<String, SQLMetric> metrics;

  /** The partitioning is a {@code HashPartitioning} or a single partition. */
  public SashExchangeExec(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisorySize) {
    super(partitioning, child, origin, advisorySize);
    this.partitioning = partitioning;
    this.child = child;
    this.origin = origin;
    this.advisorySize = advisorySize;
    this.blocks = new PackBlocksExec(partitioning, child);
    this.shuffle = Exchanges.shuffle(blocks.byHeader(), blocks, origin);
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashExchangeExec(partitioning, newChild, origin, advisorySize);
  }

  @Override
  public Partitioning outputPartitioning() {
    return partitioning;
  }

  @Override
  public ShuffleOrigin shuffleOrigin() {
    return origin;
  }

  @Override
  public Option<Object> advisoryPartitionSize() {
    return advisorySize;
  }

  @Override
  public int numMappers() {
    return shuffle.numMappers();
  }

  @Override
  public int numPartitions() {
    return partitioning.numPartitions();
  }

  @Override
  public int shuffleId() {
    return shuffle.shuffleDependency().shuffleId();
  }

  /** Spark's own. They count rows, and the data size is that of the rows. */
  @Override
  public synchronized Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      SQLMetric rowBytes = SQLMetrics.createSizeMetric(sparkContext(), "data size", -1);
      blocks.reportTo(rowBytes, shuffle.longMetric(BlockRecords.WRITTEN));
      metrics = shuffle.metrics().updated(DATA_SIZE, rowBytes);
    }
    return metrics;
  }

  @Override
  public Statistics runtimeStatistics() {
    return Exchanges.statistics(shuffle, longMetric(DATA_SIZE).value());
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    Future<MapOutputStatistics> job = ready().mapOutputStatisticsFuture();
    if (job instanceof FutureAction<MapOutputStatistics> cancellable) {
      started(cancellable);
    }
    return job.map(this::asIfRows, ExecutionContext.fromExecutor(Runnable::run));
  }

  /** Adaptive execution sizes its tasks by bytes, and must not give them more rows than usual. */
  private @Nullable MapOutputStatistics asIfRows(@Nullable MapOutputStatistics packed) {
    if (packed == null) {
      return null;
    }
    long[] bytes = packed.bytesByPartitionId();
    double asRows = longMetric(DATA_SIZE).value() * COMPRESSED_SHARE;
    double scale = Math.max(1, asRows / Math.max(1, Arrays.stream(bytes).sum()));
    return new MapOutputStatistics(
        packed.shuffleId(), Arrays.stream(bytes).map(each -> (long) (each * scale)).toArray());
  }

  @Override
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] parts) {
    return unpacked(ready().getShuffleRDD(parts));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return unpacked(ready().execute());
  }

  private ShuffleExchangeExec ready() {
    metrics();
    RowChecksums.sum(shuffle, BlockRecords.CHECKSUM);
    return shuffle;
  }

  private RDD<InternalRow> unpacked(RDD<InternalRow> records) {
    return records.mapPartitionsWithEvaluator(
        new UnpackBlocks(child.output(), longMetric(BlockRecords.READ)),
        ClassTag.apply(InternalRow.class));
  }
}
