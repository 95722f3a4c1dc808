package dev.sash.time.slicing;

import dev.sash.time.column.OverlappingWindows;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.BaseEvalPython;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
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

  /**
   * Which input of the operator has copies, if what becomes of each of its rows does not depend on
   * the others.
   */
  static <P extends QueryPlan<P>> OptionalInt inputTakenRowByRow(
      P operator, Predicate<P> hasCopies) {
    if (operator instanceof Join join) {
      JoinType type = join.joinType();
      boolean left = hasCopies.test(operator.children().head());
      boolean keepsRightRows = type.equals(RightOuter$.MODULE$) || type.equals(FullOuter$.MODULE$);
      if (left && !keepsRightRows) {
        return OptionalInt.of(0);
      }
      return !left && (type instanceof InnerLike || type.equals(RightOuter$.MODULE$))
          ? OptionalInt.of(1)
          : OptionalInt.empty();
    }
    return columnsOf(operator).isPresent()
            || conditionOf(operator).isPresent()
            || operator instanceof Expand
            || operator instanceof BaseEvalPython
        ? OptionalInt.of(0)
        : OptionalInt.empty();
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
