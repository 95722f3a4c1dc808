package dev.sash.operator.scan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.column.ValueLayout;
import dev.sash.operator.GivesBatches;
import dev.sash.operator.ReadsBatches;
import dev.sash.operator.exchange.SashExchangeExec;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import scala.collection.immutable.Seq;

/** Keeps rows from being made where batches will do: under Sash's operators, and between them. */
public final class ReadColumns extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return plan.transformUp(Scala.rule(ReadColumns::keepBatches));
  }

  private static SparkPlan keepBatches(SparkPlan operator) {
    if (operator instanceof SashExchangeExec) {
      return operator.mapChildren(ReadColumns::computedByColumn);
    } else if (operator instanceof ReadsBatches) {
      return operator.mapChildren(ReadColumns::byColumn);
    } else if (operator instanceof ProjectExec project
        && project.child() instanceof GivesBatches
        && project.projectList().forall(ReadColumns::isPassedOn)) {
      return onBatches(project, project.child());
    } else if (operator instanceof FilterExec filter) {
      return filtered(filter, filter.child());
    }
    return operator;
  }

  /** The same rows, as batches if they come from column vectors. */
  public static SparkPlan byColumn(SparkPlan input) {
    return input instanceof ProjectExec project
            && project.projectList().forall(column -> column instanceof Attribute)
        ? fromVectors(project.child(), input.output()).orElse(input)
        : fromVectors(input, input.output()).orElse(input);
  }

  /** A batch is computed at once, so this is for a reader that takes every row. */
  private static SparkPlan computedByColumn(SparkPlan input) {
    if (input instanceof UnionExec) {
      // It hands each partition of its children on as it is.
      return input.mapChildren(ReadColumns::computedByColumn);
    }
    if (!(byColumn(input) instanceof ProjectExec project
        && project
            .projectList()
            .forall(column -> isPassedOn(column) || fitsWord((Expression) column)))) {
      return byColumn(input);
    }
    SparkPlan source =
        project.child() instanceof FilterExec filter
            ? filtered(filter, byColumn(filter.child()))
            : byColumn(project.child());
    return source instanceof GivesBatches ? onBatches(project, source) : input;
  }

  /** The source has the rows of the filter's child. */
  private static SparkPlan filtered(FilterExec filter, SparkPlan source) {
    if (!(source instanceof GivesBatches && SashFilterExec.accepts(filter.condition()))) {
      return filter;
    }
    SparkPlan replacement = new SashFilterExec(filter.condition(), source);
    replacement.copyTagsFrom(filter);
    return replacement;
  }

  private static Optional<SparkPlan> fromVectors(SparkPlan source, Seq<Attribute> columns) {
    if (source instanceof ColumnarToRowExec transition) {
      return Optional.of(new SashColumnsExec(columns, transition.child()));
    }
    // A cache gives either form, so Spark places no transition above it.
    return source.supportsColumnar() && source.children().isEmpty()
        ? Optional.of(new SashColumnsExec(columns, source))
        : Optional.empty();
  }

  private static SparkPlan onBatches(ProjectExec project, SparkPlan source) {
    SparkPlan replacement = new SashProjectExec(project.projectList(), source);
    replacement.copyTagsFrom(project);
    return replacement;
  }

  private static boolean isPassedOn(NamedExpression column) {
    return Columns.value(column) instanceof Attribute;
  }

  /** Longer values could make a batch of any size. */
  private static boolean fitsWord(Expression column) {
    return column.deterministic()
        && (ValueLayout.of(column.dataType()) != ValueLayout.OBJECT
            || (column instanceof Alias alias
                && alias.child() instanceof Literal literal
                && literal.value() == null));
  }
}
