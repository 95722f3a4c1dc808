package dev.sash.stream;

import dev.sash.catalyst.shim.RunningStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Passes its rows on, and has the stream end once this micro-batch has committed. */
public final class SashLastBatchExec extends PassingExec {

  private final String queryId;

  public SashLastBatchExec(String queryId, SparkPlan child) {
    super(queryId, child);
    this.queryId = queryId;
  }

  /** Not sooner: Spark gives up a micro-batch whose stream has ended while it was planned. */
  @Override
  public RDD<InternalRow> doExecute() {
    RunningStream.find(session(), queryId).ifPresent(RunningStream::endAfterThisBatch);
    return super.doExecute();
  }
}
