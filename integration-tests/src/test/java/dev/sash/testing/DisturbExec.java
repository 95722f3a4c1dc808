package dev.sash.testing;

import dev.sash.catalyst.node.JavaUnaryExec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Gives the rows of each partition in another order. Equal inputs get the same one. */
public final class DisturbExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final long seed;
  private final boolean gathers;

  /** One that {@code gathers} mixes the rows of several partitions, and leaves a single one be. */
  public DisturbExec(long seed, boolean gathers, SparkPlan child) {
    super(seed, gathers, child);
    this.seed = seed;
    this.gathers = gathers;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  /** A collected limit takes the partitions in turn, with no shuffle. */
  @Override
  public InternalRow[] executeTake(int rows) {
    return gathers ? child.executeTake(rows) : super.executeTake(rows);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    JavaRDD<InternalRow> rows = child.execute().toJavaRDD();
    if (!gathers) {
      return mixed(rows, seed);
    }
    return rows.getNumPartitions() > 1 ? mixed(rows.coalesce(1), seed) : rows.rdd();
  }

  private static RDD<InternalRow> mixed(JavaRDD<InternalRow> input, long seed) {
    return input
        .mapPartitions(
            rows -> {
              List<InternalRow> copies = new ArrayList<>();
              rows.forEachRemaining(row -> copies.add(row.copy()));
              Collections.shuffle(copies, new Random(seed));
              return copies.iterator();
            })
        .rdd();
  }
}
