package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.expression.Watermarks;
import dev.sash.catalyst.shim.major.LogicalNodes;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.trigger.FiringTimeColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;

/**
 * Checks the user-defined window in a GROUP BY, and lends its columns to the aggregation's input as
 * null placeholders that are grouped by.
 *
 * <p>The query is then an ordinary aggregation, so Spark's own rules resolve its select list,
 * HAVING, ORDER BY and aliases. {@link RewriteWindowCalls} takes the placeholders out again.
 */
public final class BindWindowCalls extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        Scala.rule(
            node ->
                node instanceof Aggregate aggregate && aggregate.childrenResolved()
                    ? bind(aggregate)
                    : node));
  }

  private static LogicalPlan bind(Aggregate aggregate) {
    List<Expression> grouping = new ArrayList<>();
    List<WindowCall> calls = new ArrayList<>();
    for (Expression item : Scala.list(aggregate.groupingExpressions())) {
      if (Columns.withoutAlias(item) instanceof WindowCall call) {
        calls.add(call);
      } else {
        grouping.add(item);
      }
    }
    if (calls.isEmpty() || !calls.get(0).childrenResolved()) {
      return aggregate;
    }
    WindowCall call = calls.get(0);
    if (calls.size() > 1 || grouping.stream().anyMatch(BoundCall.class::isInstance)) {
      throw Errors.analysis(
          Condition.INVALID_QUERY,
          "A GROUP BY takes one window function, but has another beside `%s`. Use a query for each."
              .formatted(call.name),
          call.origin());
    }
    return CurrentOrigin.withOrigin(call.origin(), () -> bind(aggregate, call, grouping));
  }

  private static LogicalPlan bind(Aggregate aggregate, WindowCall call, List<Expression> grouping) {
    FunctionClass function = FunctionClass.load(call.name, call.definition);
    LogicalPlan input = aggregate.child();
    CallBinder.Binding binding = new CallBinder(function, input).bind(call);
    List<Alias> placeholders = placeholders(function, binding.inputs().get(0), input);
    List<Attribute> results = placeholders.stream().map(Alias::toAttribute).toList();

    List<NamedExpression> columns = new ArrayList<>();
    input.output().foreach(column -> columns.add((NamedExpression) unmarked(column, input)));
    columns.addAll(placeholders);
    grouping.replaceAll(key -> unmarked(key, input));
    grouping.addAll(results);
    grouping.add(
        new BoundCall(binding.invocation(), Scala.seq(binding.inputs()), Scala.seq(results)));
    return LogicalNodes.aggregate(
        aggregate,
        Scala.seq(grouping),
        Scala.mapped(
            Scala.seq(selectList(aggregate, call, function, results)),
            item -> (NamedExpression) unmarked((Expression) item, input)),
        new Project(Scala.seq(columns), input));
  }

  /**
   * Takes the watermark's mark off the input's columns. A window may fire at any time after its
   * rows, so the watermark says nothing of a key. Later operators copy marks as they are resolved,
   * and so this cannot wait for the rewrite.
   */
  private static Expression unmarked(Expression expression, LogicalPlan input) {
    return expression.transformUp(
        Scala.rule(
            part ->
                part instanceof AttributeReference column
                        && Watermarks.isMarked(column)
                        && input.outputSet().contains(column)
                    ? Watermarks.unmarked(column)
                    : part));
  }

  private static List<Alias> placeholders(
      FunctionClass function, Expression time, LogicalPlan input) {
    int firingTime =
        FiringTimeColumn.in(function.signature().result()).map(FiringTimeColumn::index).orElse(-1);
    List<Alias> placeholders = new ArrayList<>();
    for (StructField column : function.columns().fields()) {
      String name = function.columnName(column);
      if (input.resolve(Scala.seqOf(name), SQLConf.get().resolver()).isDefined()) {
        throw Errors.analysis(
            "Window function `%s` adds the column %s, which its input already has. Rename that one."
                .formatted(function.name(), name));
      }
      // A later window copies the watermark's mark while it is resolved, so it must be there now.
      Metadata metadata =
          placeholders.size() == firingTime && input.isStreaming()
              ? Watermarks.markOf(time)
              : Metadata.empty();
      placeholders.add(Columns.alias(new Literal(null, column.dataType()), name, metadata));
    }
    return placeholders;
  }

  /**
   * The Dataset API repeats the call in the select list. Bare, it stands for the function's
   * columns; under a name or inside an expression, for a struct of them.
   */
  private static List<NamedExpression> selectList(
      Aggregate aggregate, WindowCall call, FunctionClass function, List<Attribute> results) {
    Expression struct = Structs.of(List.of(function.columns().fieldNames()), results);
    Predicate<Expression> isCall =
        expression -> expression instanceof WindowCall && expression.semanticEquals(call);
    List<NamedExpression> items = new ArrayList<>();
    for (NamedExpression item : Scala.list(aggregate.aggregateExpressions())) {
      if (item instanceof UnresolvedAlias bare && isCall.test(bare.child())) {
        items.addAll(results);
      } else {
        items.add(
            (NamedExpression)
                ((Expression) item)
                    .transformDown(Scala.rule(part -> isCall.test(part) ? struct : part)));
      }
    }
    return items;
  }
}
