package dev.sash.pattern.stream;

import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.CommonTables;
import dev.sash.pattern.plan.SashPattern;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisHelper;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.streaming.OutputMode;

/**
 * Replaces a stream's patterns by stateful operators when it starts. It works on the analysed
 * query, so that what they store does not depend on the optimiser, and so prunes their columns
 * itself.
 */
public final class PlanStreamPatterns extends Rule<LogicalPlan> {
  private final SparkSession session;
  private final boolean explains;

  private PlanStreamPatterns(SparkSession session, boolean explains) {
    this.session = session;
    this.explains = explains;
  }

  public static Rule<LogicalPlan> atStart(SparkSession session) {
    return new PlanStreamPatterns(session, false);
  }

  /** For the plan that EXPLAIN shows of a stream which has not started. */
  public static Rule<LogicalPlan> forExplaining(SparkSession session) {
    return new PlanStreamPatterns(session, true);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!((explains ? plan.isStreaming() : plan instanceof WriteToStream)
        && plan.exists(PlanStreamPatterns::isOnStream))) {
      return plan;
    } else if (plan instanceof WriteToStream query
        && !query.outputMode().equals(OutputMode.Append())) {
      throw Errors.analysis(
          "MATCH_RECOGNIZE on a stream emits each row once, so it needs the output mode append, not %s."
              .formatted(query.outputMode().toString().toLowerCase(Locale.ROOT)));
    }
    return AnalysisHelper.allowInvokingTransformsInAnalyzer(
        () -> explains ? whole(plan) : plan.mapChildren(this::whole));
  }

  private static boolean isOnStream(LogicalPlan node) {
    return node instanceof SashPattern && node.isStreaming();
  }

  private LogicalPlan whole(LogicalPlan query) {
    return plan(CommonTables.inlined(query), query.outputSet());
  }

  private LogicalPlan plan(LogicalPlan node, AttributeSet read) {
    if (!node.exists(PlanStreamPatterns::isOnStream)) {
      return node;
    }
    LogicalPlan planned = node.mapChildren(child -> plan(child, readBelow(node, child, read)));
    return isOnStream(planned)
        ? CurrentOrigin.withOrigin(
            node.origin(), () -> new StreamPattern((SashPattern) planned, read).plan(session))
        : planned;
  }

  private static AttributeSet readBelow(LogicalPlan node, LogicalPlan child, AttributeSet read) {
    if (node instanceof Project project) {
      return Columns.sources(project, read);
    }
    boolean passesColumns =
        node instanceof Filter
            || node instanceof SubqueryAlias
            || node instanceof View
            || node instanceof Join;
    return passesColumns ? read.$plus$plus(node.references()) : child.outputSet();
  }
}
