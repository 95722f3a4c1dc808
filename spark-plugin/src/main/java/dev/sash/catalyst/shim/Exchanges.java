package dev.sash.catalyst.shim;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import scala.Option;
import scala.math.BigInt;

/** Spark's shuffle operator, on every supported version. */
public final class Exchanges {

  private Exchanges() {}

  /** Spark 4.3 adds an argument, which says whether the shuffle is pipelined. */
  public static ShuffleExchangeExec shuffle(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin) {
    Constructor<?> constructor = ShuffleExchangeExec.class.getConstructors()[0];
    Object[] arguments = {partitioning, child, origin, Option.empty(), false};
    try {
      return (ShuffleExchangeExec)
          constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot make this Spark's shuffle", failure);
    }
  }

  /** Reads these parts of a shuffle of rows, each as one partition. */
  @SuppressWarnings("unchecked")
  public static RDD<InternalRow> read(
      ShuffleExchangeLike shuffle, List<? extends ShufflePartitionSpec> parts) {
    return (RDD<InternalRow>) shuffle.getShuffleRDD(parts.toArray(ShufflePartitionSpec[]::new));
  }

  /** The shuffle's statistics, with another size. */
  public static Statistics statistics(ShuffleExchangeExec shuffle, long bytes) {
    Statistics own = shuffle.runtimeStatistics();
    return new Statistics(
        BigInt.apply(bytes), own.rowCount(), own.attributeStats(), own.isRuntime());
  }
}
