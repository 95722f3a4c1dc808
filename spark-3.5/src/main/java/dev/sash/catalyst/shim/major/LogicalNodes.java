package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.collection.Seq;

/** Spark 3.5 has no scripts, session variables or hints on aggregations. */
public final class LogicalNodes {
  private LogicalNodes() {}

  public static Aggregate aggregate(
      Aggregate like, Seq<Expression> groups, Seq<NamedExpression> columns, LogicalPlan child) {
    return new Aggregate(groups, columns, child);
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
