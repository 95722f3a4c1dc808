package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.over.frame.ExtendedFrame;
import dev.sash.over.frame.ExtendedFrameType;
import dev.sash.over.frame.ExtendedFrameType.Unit;
import dev.sash.over.series.SeriesCall;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnspecifiedFrame$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Resolves the frames and offsets that Spark would refuse. */
public final class ResolveFrames extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.WINDOW_EXPRESSION())
        ? plan.resolveOperatorsUp(Scala.rule(ResolveFrames::resolveAt))
        : plan;
  }

  private static LogicalPlan resolveAt(LogicalPlan operator) {
    LogicalPlan framed =
        operator.transformExpressions(
            Scala.rule(
                part ->
                    part instanceof WindowExpression call && !call.resolved()
                        ? resolve(call)
                        : part));
    LogicalPlan resolved = VaryingOffsets.openToGroupingSets(framed);
    if (resolved instanceof Window window && window.resolved()) {
      return VaryingOffsets.computedBelow(window);
    }
    return resolved instanceof Aggregate aggregate
        ? VaryingOffsets.overGroups(aggregate)
        : resolved;
  }

  private static Expression resolve(WindowExpression written) {
    Optional<BaseWindow> unknown = BaseWindow.of(written.windowSpec());
    if (unknown.isPresent()) {
      throw unknown.get().undefined();
    }
    WindowExpression call = VaryingOffsets.inFunction(FrameFunction.read(written));
    WindowFrame given = call.windowSpec().frameSpecification();
    if (given instanceof SpecifiedWindowFrame frame && FrameCheck.liftsRefusal(call.windowSpec())) {
      ExtendedFrameType type = ExtendedFrameType.of(frame.frameType());
      return resolve(call, new UnresolvedFrame(type, frame.lower(), frame.upper()));
    }
    return given instanceof UnresolvedFrame frame ? resolve(call, frame) : call;
  }

  private static Expression resolve(WindowExpression call, UnresolvedFrame frame) {
    Expression function = call.windowFunction();
    WindowSpecDefinition window = call.windowSpec();
    if (!(function.resolved() || function instanceof SeriesCall)
        || !frame.childrenResolved()
        || !window.partitionSpec().forall(Expression::resolved)
        || !window.orderSpec().forall(Expression::resolved)) {
      return call;
    } else if (frame.type.unit() == Unit.GROUPS && window.orderSpec().isEmpty()) {
      throw Errors.analysis(
          Condition.INVALID_QUERY,
          "A GROUPS frame counts sets of rows that tie, so its window needs an ORDER BY.",
          window.origin());
    }
    // Ranks, tiles, LAG and LEAD have a frame of their own.
    if (function instanceof WindowFunction own && own.frame() instanceof SpecifiedWindowFrame) {
      return new WindowExpression(function, withFrame(window, UnspecifiedFrame$.MODULE$));
    }
    FrameCheck check = new FrameCheck(frame, window);
    SpecifiedWindowFrame checked = check.checked();
    if (checked instanceof ExtendedFrame
        && function instanceof AggregateExpression aggregate
        && aggregate.aggregateFunction() instanceof PythonFuncExpression python) {
      checked =
          check
              .asSparks(checked)
              .orElseThrow(
                  () ->
                      Errors.analysis(
                          ("%s runs in Python, where a frame can have neither GROUPS nor EXCLUDE, and"
                                  + " needs constant offsets that Spark can add to its key.")
                              .formatted(python.name())));
    }
    return new WindowExpression(function, withFrame(window, checked));
  }

  static WindowSpecDefinition withFrame(WindowSpecDefinition window, WindowFrame frame) {
    return CurrentOrigin.withOrigin(
        window.origin(),
        () -> new WindowSpecDefinition(window.partitionSpec(), window.orderSpec(), frame));
  }
}
