package dev.sash.stream;

import dev.sash.catalyst.shim.ReadStores;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Passes its rows on, once the operators below have opened their stores and let go of them. */
public final class SashOwnStoreExec extends PassingExec {

  public SashOwnStoreExec(String subject, SparkPlan child) {
    super(subject, child);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return super.doExecute()
        .toJavaRDD()
        .<InternalRow>mapPartitions(
            rows -> {
              ReadStores.forget();
              return rows;
            },
            true)
        .rdd();
  }
}
