package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.over.frame.ExtendedFrameType;
import dev.sash.over.frame.ExtendedFrameType.Unit;
import dev.sash.over.series.SeriesCall;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult.DataTypeMismatch;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnspecifiedFrame$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import scala.Option;

/** Checks a frame with GROUPS or EXCLUDE, and makes it one of Spark's where it means the same. */
public final class ResolveFrames extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.WINDOW_EXPRESSION())
        ? plan.resolveExpressions(Scala.rule(this::resolve))
        : plan;
  }

  private Expression resolve(Expression expression) {
    if (!(expression instanceof WindowExpression call)
        || !(call.windowSpec().frameSpecification() instanceof UnresolvedFrame frame)) {
      return expression;
    }
    Expression function = call.windowFunction();
    WindowSpecDefinition window = call.windowSpec();
    if (!(function.resolved() || function instanceof SeriesCall)
        || !frame.childrenResolved()
        || !Scala.list(window.children()).stream()
            .allMatch(part -> part instanceof UnresolvedFrame || part.resolved())) {
      return expression;
    } else if (frame.type.unit() == Unit.GROUPS && window.orderSpec().isEmpty()) {
      throw Errors.analysis(
          Condition.INVALID_QUERY,
          "A GROUPS frame counts sets of rows that tie, so its window needs an ORDER BY.",
          window.origin());
    }
    // Ranks, tiles, LAG and LEAD have a frame of their own.
    boolean ignoresFrame =
        function instanceof WindowFunction own && own.frame() instanceof SpecifiedWindowFrame;
    WindowFrame resolved = ignoresFrame ? UnspecifiedFrame$.MODULE$ : specified(frame, window);
    WindowSpecDefinition result = withFrame(window, resolved);
    if (ExtendedFrameType.isUsedBy(result)
        && function instanceof AggregateExpression aggregate
        && aggregate.aggregateFunction() instanceof PythonFuncExpression python) {
      throw Errors.analysis(
          "%s runs in Python, where a frame can have neither GROUPS nor EXCLUDE."
              .formatted(python.name()));
    }
    return new WindowExpression(function, result);
  }

  private SpecifiedWindowFrame specified(UnresolvedFrame frame, WindowSpecDefinition window) {
    Unit unit = frame.type.unit();
    boolean coerces = unit == Unit.RANGE && window.orderSpec().size() == 1;
    Expression lower = coerces ? coerced(frame.lower, window.orderSpec().head()) : frame.lower;
    Expression upper = coerces ? coerced(frame.upper, window.orderSpec().head()) : frame.upper;
    SpecifiedWindowFrame plain = new SpecifiedWindowFrame(unit.checkedAs(), lower, upper);
    check(plain, frame, window);
    check(withFrame(window, plain), frame, window);
    // Without offsets, GROUPS is RANGE.
    if (unit == Unit.GROUPS && !plain.isValueBound()) {
      unit = Unit.RANGE;
    }
    return new SpecifiedWindowFrame(
        unit == Unit.GROUPS || frame.type.excludes()
            ? new ExtendedFrameType(unit, frame.type.exclusion())
            : unit.checkedAs(),
        lower,
        upper);
  }

  /** As Spark does for its own RANGE frames. */
  private Expression coerced(Expression bound, SortOrder key) {
    DataType type = key.dataType();
    boolean stays =
        bound instanceof SpecialFrameBoundary
            || type instanceof DateType
            || type instanceof TimestampType
            || type.equals(bound.dataType())
            || !Cast.canCast(bound.dataType(), type);
    return stays ? bound : new Cast(bound, type, Option.apply(conf().sessionLocalTimeZone()));
  }

  /** Raises the error that Spark has for a plain frame. */
  private static void check(Expression plain, UnresolvedFrame frame, WindowSpecDefinition window) {
    if (plain.checkInputDataTypes() instanceof DataTypeMismatch mismatch) {
      Map<String, String> parameters = new HashMap<>(Scala.javaMap(mismatch.messageParameters()));
      parameters.put("sqlExpr", '"' + frame.sql() + '"');
      throw Errors.unchecked(
          new AnalysisException(
              "DATATYPE_MISMATCH." + mismatch.errorSubClass(),
              Scala.map(parameters),
              window.origin()));
    }
  }

  private static WindowSpecDefinition withFrame(WindowSpecDefinition window, WindowFrame frame) {
    return new WindowSpecDefinition(window.partitionSpec(), window.orderSpec(), frame);
  }
}
