package dev.sash.testing;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/**
 * What ran while it was open. A write, an RDD and a cache each have a plan that no Dataset shows.
 */
public final class Executions extends SparkListener implements AutoCloseable {
  private final SparkContext context;
  private final Queue<QueryExecution> queries = new ConcurrentLinkedQueue<>();
  private final AtomicLong recordsRead = new AtomicLong();

  private Executions(SparkContext context) {
    this.context = context;
  }

  public static Executions of(SparkSession spark) {
    Executions executions = new Executions(spark.sparkContext());
    executions.awaitEvents();
    spark.sparkContext().addSparkListener(executions);
    return executions;
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd end && end.executionFailure().isEmpty()) {
      queries.add(end.qe());
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    if (end.taskInfo().successful()) {
      recordsRead.addAndGet(end.taskMetrics().inputMetrics().recordsRead());
    }
  }

  /** The operators of the final plans, with those of subqueries and caches. */
  public List<SparkPlan> operators() {
    awaitEvents();
    List<SparkPlan> operators = new ArrayList<>();
    Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    queries.forEach(query -> add(query.executedPlan(), seen, operators));
    return operators;
  }

  /** The rows that tasks took from files and ranges, and the batches that they took from caches. */
  public long recordsRead() {
    awaitEvents();
    return recordsRead.get();
  }

  @Override
  public void close() {
    context.removeSparkListener(this);
  }

  private static void add(SparkPlan plan, Set<SparkPlan> seen, List<SparkPlan> operators) {
    if (!seen.add(plan)) {
      return;
    }
    operators.add(plan);
    List<SparkPlan> below = new ArrayList<>(Scala.list(plan.children()));
    below.addAll(Scala.list(plan.subqueries()));
    // Spark 3.5 tells only in this text whether an adaptive plan has run.
    if (plan instanceof AdaptiveSparkPlanExec adaptive
        && adaptive.simpleString(1).contains("isFinalPlan=true")) {
      below.add(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      below.add(stage.plan());
    } else if (plan instanceof InMemoryTableScanExec cache) {
      below.add(cache.relation().cachedPlan());
    }
    below.forEach(each -> add(each, seen, operators));
  }

  private void awaitEvents() {
    try {
      context.listenerBus().waitUntilEmpty(60_000);
    } catch (TimeoutException failure) {
      throw new AssertionError(failure);
    }
  }
}
