package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.Distributions;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * {@code SashSessionOrder} in EXPLAIN: asks for the order that Spark's operator for sessions with
 * DISTINCT needs, but by the fields of the session, which Sash's sort takes as words.
 */
public final class SashSessionOrderExec extends JavaUnaryExec implements RunsWindows {
  private final Seq<Attribute> keys;
  private final Attribute session;

  public SashSessionOrderExec(Seq<Attribute> keys, Attribute session, SparkPlan child) {
    super(keys, session, child);
    this.keys = keys;
    this.session = session;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(Distributions.clustered(keysAnd(), child));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return Scala.seqOf(
        Columns.sortOf(
            keysAnd(Structs.field(session, 0), Structs.field(session, 1)), Scala.seqOf()));
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Columns.sortOf(keysAnd(session), Scala.seqOf());
  }

  @Override
  public List<String> windows() {
    return List.of(RunsWindows.sessions(keysAnd()) + ", which Spark aggregates for DISTINCT");
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute();
  }

  private Seq<Expression> keysAnd(Expression... more) {
    return Columns.<Expression>concat(Scala.list(keys), List.of(more));
  }
}
