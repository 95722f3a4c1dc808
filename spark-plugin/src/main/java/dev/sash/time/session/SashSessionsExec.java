package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.Distributions;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * {@code SashSessions} in EXPLAIN: merges sorted buffers into sessions. Its child gives the keys, a
 * start, an end and the buffers, in that order.
 */
public final class SashSessionsExec extends JavaUnaryExec implements RunsWindows {
  private final Seq<Attribute> groups;
  private final int sessionPlace;
  private final Seq<AggregateFunction> functions;
  private final boolean evaluates;
  private final Seq<Attribute> values;

  /**
   * @param groups the keys, with the session at its place among them
   * @param values the functions' results if it evaluates, and else their buffers
   */
  public SashSessionsExec(
      Seq<Attribute> groups,
      int sessionPlace,
      Seq<AggregateFunction> functions,
      boolean evaluates,
      Seq<Attribute> values,
      SparkPlan child) {
    super(groups, sessionPlace, functions, evaluates, values, child);
    this.groups = groups;
    this.sessionPlace = sessionPlace;
    this.functions = functions;
    this.evaluates = evaluates;
    this.values = values;
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(groups), Scala.list(values));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(Columns.concat(List.of(groups.apply(sessionPlace)), Scala.list(values)));
  }

  /** It reads every column, by its place. */
  @Override
  public AttributeSet references() {
    return child.outputSet();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(Distributions.clustered(leading(groups.size() - 1), child));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return Scala.seqOf(Columns.sortOf(leading(groups.size() + 1), Scala.seqOf()));
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Columns.sortOf(
        leading(groups.size() - 1), Scala.seqOf(Columns.ascending(groups.apply(sessionPlace))));
  }

  @Override
  public List<String> windows() {
    return List.of(RunsWindows.sessions(leading(groups.size() - 1)));
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    MergedSessions.Shape shape =
        new MergedSessions.Shape(
            child.output(), groups.size() - 1, sessionPlace, functions, evaluates, values);
    SQLMetric sessions = metric(Metric.OUTPUT_ROWS);
    return child
        .execute()
        .mapPartitions(
            (Function1<Iterator<InternalRow>, Iterator<InternalRow>> & Serializable)
                rows -> Scala.untilNull(new MergedSessions(shape, rows, sessions)::next),
            false,
            ClassTag.apply(InternalRow.class));
  }

  private Seq<Expression> leading(int columns) {
    return Scala.seq(Scala.list(child.output()).subList(0, columns));
  }
}
