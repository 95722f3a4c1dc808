package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.Option;
import scala.collection.Seq;

/** Spark 3.5 has no scripts, session variables or hints on aggregations. */
public final class LogicalNodes {
  private LogicalNodes() {}

  public static Aggregate aggregate(
      Aggregate like, Seq<Expression> groups, Seq<NamedExpression> columns, LogicalPlan child) {
    return new Aggregate(groups, columns, child);
  }

  public static Aggregate total(Seq<NamedExpression> columns, LogicalPlan child) {
    return new Aggregate(Scala.seqOf(), columns, child);
  }

  public static Window window(
      Seq<NamedExpression> columns, Seq<Expression> keys, Seq<SortOrder> order, LogicalPlan child) {
    return new Window(columns, keys, order, child);
  }

  public static Expression scalarSubquery(LogicalPlan query, Seq<Expression> outer) {
    return new ScalarSubquery(
        query, outer, NamedExpression.newExprId(), Scala.seqOf(), Option.empty(), Option.empty());
  }

  public static LogicalPlan withDelay(EventTimeWatermark watermark, CalendarInterval delay) {
    return new EventTimeWatermark(watermark.eventTime(), delay, watermark.child());
  }

  public static boolean isScript(LogicalPlan plan) {
    return false;
  }

  public static Expression withVariables(
      SparkSession session, Expression group, Aggregate aggregate) {
    return group;
  }
}
