package dev.sash.time.slicing;

import dev.sash.time.call.OverlappingWindows;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import scala.collection.immutable.Seq;

/**
 * Reads and builds the few operators that slicing needs, in logical and physical plans alike. A
 * batch is sliced in the first and a stream in the second.
 */
interface PlanOperators<P extends QueryPlan<P>> {
  /** The column that copies of rows carry their window in, and what generates it. */
  record Copies(OverlappingWindows generator, Attribute window) {}

  P project(Seq<NamedExpression> columns, P child);

  P filter(Expression condition, P child);

  static Optional<Seq<NamedExpression>> columnsOf(QueryPlan<?> operator) {
    if (operator instanceof Project project) {
      return Optional.of(project.projectList());
    }
    return operator instanceof ProjectExec project
        ? Optional.of(project.projectList())
        : Optional.empty();
  }

  static Optional<Expression> conditionOf(QueryPlan<?> operator) {
    if (operator instanceof Filter filter) {
      return Optional.of(filter.condition());
    }
    return operator instanceof FilterExec filter
        ? Optional.of(filter.condition())
        : Optional.empty();
  }

  static Optional<Copies> copiesOf(QueryPlan<?> operator) {
    if (operator instanceof Generate copy && copy.generator() instanceof OverlappingWindows each) {
      return Optional.of(new Copies(each, copy.generatorOutput().head()));
    }
    return operator instanceof GenerateExec copy
            && copy.generator() instanceof OverlappingWindows each
        ? Optional.of(new Copies(each, copy.generatorOutput().head()))
        : Optional.empty();
  }

  static boolean aggregates(QueryPlan<?> operator) {
    return operator instanceof Aggregate || operator instanceof BaseAggregateExec;
  }

  /** Builds logical operators. */
  final class Logical implements PlanOperators<LogicalPlan> {
    @Override
    public LogicalPlan project(Seq<NamedExpression> columns, LogicalPlan child) {
      return new Project(columns, child);
    }

    @Override
    public LogicalPlan filter(Expression condition, LogicalPlan child) {
      return new Filter(condition, child);
    }
  }

  /** Builds physical operators. */
  final class Physical implements PlanOperators<SparkPlan> {
    @Override
    public SparkPlan project(Seq<NamedExpression> columns, SparkPlan child) {
      return new ProjectExec(columns, child);
    }

    @Override
    public SparkPlan filter(Expression condition, SparkPlan child) {
      return new FilterExec(condition, child);
    }
  }
}
