package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolveReferencesInAggregate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CompoundBody;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.Option;
import scala.collection.immutable.Seq;

/** Logical operators whose constructors or members differ. */
public final class LogicalNodes {
  private LogicalNodes() {}

  /** An aggregation with these parts, and the hint of another. */
  public static Aggregate aggregate(
      Aggregate like, Seq<Expression> groups, Seq<NamedExpression> columns, LogicalPlan child) {
    return new Aggregate(groups, columns, child, like.hint());
  }

  public static Aggregate total(Seq<NamedExpression> columns, LogicalPlan child) {
    return new Aggregate(Scala.seqOf(), columns, child, Option.empty());
  }

  public static Window window(
      Seq<NamedExpression> columns, Seq<Expression> keys, Seq<SortOrder> order, LogicalPlan child) {
    return new Window(columns, keys, order, child, Option.empty());
  }

  public static Expression scalarSubquery(LogicalPlan query, Seq<Expression> outer) {
    return new ScalarSubquery(
        query,
        outer,
        NamedExpression.newExprId(),
        Scala.seqOf(),
        Option.empty(),
        Option.empty(),
        Option.empty());
  }

  public static LogicalPlan withDelay(EventTimeWatermark watermark, CalendarInterval delay) {
    return new EventTimeWatermark(
        watermark.nodeId(), watermark.eventTime(), delay, watermark.child());
  }

  /** Whether it is a parsed BEGIN ... END. */
  public static boolean isScript(LogicalPlan plan) {
    return plan instanceof CompoundBody;
  }

  /**
   * A group of the aggregation, resolved in Spark's own order of columns, outer references and
   * session variables, with no select list to wait for.
   */
  public static Expression withVariables(
      SparkSession session, Expression group, Aggregate aggregate) {
    return new ResolveReferencesInAggregate(session.sessionState().catalogManager())
        .apply(aggregate(aggregate, Scala.seqOf(group), Scala.seqOf(), aggregate.child()))
        .groupingExpressions()
        .head();
  }
}
