package dev.sash.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.CommonTables;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.catalyst.state.StatefulCall;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisHelper;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.streaming.WriteToStream;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Refuses to start a stream in which one of Sash's operators would get no watermark, or one that
 * makes its rows late. A column's mark proves nothing: it is metadata, which even a table keeps.
 */
public final class CheckWatermarks implements Function1<LogicalPlan, BoxedUnit> {
  @Override
  public BoxedUnit apply(LogicalPlan plan) {
    if (plan instanceof WriteToStream query && plan.exists(node -> callOf(node).isPresent())) {
      LogicalPlan whole =
          AnalysisHelper.allowInvokingTransformsInAnalyzer(
              () -> CommonTables.inlined(query.inputQuery()));
      for (LogicalPlan operator : operators(whole)) {
        callOf(operator).ifPresent(CheckWatermarks::checkInput);
        if (StatefulNodes.keepsState(operator)) {
          checkMarks(
              operator instanceof Aggregate aggregate
                  ? AttributeSet.apply(aggregate.groupingExpressions())
                  : operator.inputSet(),
              operator);
        }
        if (!StatefulNodes.watermarkFollowsOperators() && dropsLateRows(operator)) {
          checkChain(operator);
        }
      }
    }
    return BoxedUnit.UNIT;
  }

  private static List<LogicalPlan> operators(LogicalPlan plan) {
    return Scala.list(plan.map(operator -> operator));
  }

  private static Optional<StatefulCall> callOf(LogicalPlan operator) {
    return StatefulOperators.callOf(operator).filter(call -> call.processor().usesEventTime());
  }

  private static void checkInput(StatefulCall call) {
    String subject = call.processor().subject();
    if (SQLConf.get().statefulOperatorCorrectnessCheckEnabled()
        && call.child().exists(CheckWatermarks::timesOutOnEventTime)) {
      throw Errors.analysis(
          ("In a stream, %s cannot follow flatMapGroupsWithState or applyInPandasWithState with an"
                  + " event-time timeout, whose rows may be behind any watermark. Write them to a"
                  + " table and go on in a second stream, or use transformWithState.")
              .formatted(subject));
    }
    if (!isWatermarked(AttributeSet.apply(call.row().get(0)), call.child())) {
      throw Errors.analysis(
          ("In a stream, %s needs a watermark, and none reaches it. Its time only bears the mark of"
                  + " one, from the stream that wrote the table or from before an operator that"
                  + " ends it. Call withWatermark on that column first.")
              .formatted(subject));
    }
  }

  /**
   * Follows the marked ones of the columns that an operator reads to where they are made. A column
   * taken from an earlier Dataset has that one's mark, though an operator has since removed it.
   */
  private static void checkMarks(AttributeSet read, LogicalPlan operator) {
    for (Attribute column : Scala.list(read.toSeq())) {
      for (LogicalPlan child : Scala.list(operator.children())) {
        if (Watermarks.isMarked(column)
            && child.outputSet().contains(column)
            && !(setsMark(child) || StatefulNodes.keepsState(child))
            && child.exists(node -> callOf(node).isPresent())) {
          checkMark(column, child);
        }
      }
    }
  }

  private static boolean setsMark(LogicalPlan operator) {
    return operator instanceof EventTimeWatermark
        || operator.nodeName().equals("UpdateEventTimeWatermarkColumn");
  }

  private static void checkMark(Attribute column, LogicalPlan operator) {
    AttributeSet own = AttributeSet.apply(column);
    if (operator instanceof Union) {
      checkMarks(operator.inputSet(), operator);
    } else if (operator.inputSet().contains(column)) {
      checkMarks(own, operator);
    } else if (operator.output().exists(made -> own.contains(made) && Watermarks.isMarked(made))) {
      checkMarks(
          operator instanceof Project project
              ? Columns.sources(project, own)
              : operator.references(),
          operator);
    } else {
      throw Errors.analysis(
          ("In a stream, the next stateful operator cannot trust the watermark of %s, as a window"
                  + " may fire long after its rows. Use the firing time, and name this column with"
                  + " col(\"%1$s\"), not through an earlier Dataset.")
              .formatted(column.name()));
    }
  }

  private static boolean timesOutOnEventTime(LogicalPlan operator) {
    return StatefulNodes.keepsState(operator)
        && operator.productIterator().contains(GroupStateTimeout.EventTimeTimeout());
  }

  /** Whether a watermark lies on the way by which these columns of the operator came. */
  private static boolean isWatermarked(AttributeSet columns, LogicalPlan operator) {
    if (operator instanceof EventTimeWatermark) {
      return true;
    } else if (endsWatermark(operator)) {
      return false;
    }
    AttributeSet sources = sources(columns, operator);
    return Scala.list(operator.children()).stream()
        .anyMatch(
            child -> {
              AttributeSet own = sources.intersect(child.outputSet());
              return own.nonEmpty() && isWatermarked(own, child);
            });
  }

  private static AttributeSet sources(AttributeSet columns, LogicalPlan operator) {
    if (operator instanceof Project project) {
      return Columns.sources(project, columns);
    }
    boolean passes = columns.subsetOf(operator.inputSet()) && !(operator instanceof Union);
    return passes ? columns : operator.inputSet();
  }

  /** The class of the time mode is one that Spark 3.5 lacks. */
  private static boolean endsWatermark(LogicalPlan operator) {
    return StatefulNodes.keepsState(operator)
        && operator
            .productIterator()
            .exists(
                part ->
                    part instanceof GroupStateTimeout
                        || (part != null
                            && part.getClass().getName().endsWith(".logical.ProcessingTime$")));
  }

  private static boolean dropsLateRows(LogicalPlan operator) {
    return StatefulNodes.keepsState(operator) && operator.inputSet().exists(Watermarks::isMarked);
  }

  private static void checkChain(LogicalPlan reader) {
    for (LogicalPlan earlier : operators(reader).stream().skip(1).toList()) {
      Optional<StatefulCall> own = callOf(reader).or(() -> callOf(earlier));
      if (own.isPresent() && holdsRowsBack(earlier)) {
        throw Errors.analysis(
            ("In a stream, %s cannot be chained with another stateful operator while %s is false:"
                    + " the second would drop the rows of the first as late. Set it to true, or"
                    + " write to a table and go on in a second stream.")
                .formatted(
                    own.get().processor().subject(),
                    SQLConf.STATEFUL_OPERATOR_ALLOW_MULTIPLE().key()));
      }
    }
  }

  private static boolean holdsRowsBack(LogicalPlan operator) {
    boolean padsRows =
        operator instanceof Join join
            && !(join.joinType() instanceof InnerLike || join.joinType() instanceof LeftSemi$);
    return StatefulNodes.keepsState(operator)
        && (operator instanceof Aggregate || padsRows || callOf(operator).isPresent());
  }
}
