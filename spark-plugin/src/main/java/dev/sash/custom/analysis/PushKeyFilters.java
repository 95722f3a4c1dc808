package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.Collations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.PredicateHelper;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Moves conditions on a window function's key below it, from where Spark takes them to the scan.
 *
 * <p>Only in a batch: in a stream, the rows of every key move the watermark.
 */
public final class PushKeyFilters extends Rule<LogicalPlan> implements PredicateHelper {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformDown(
        Scala.rule(
            node ->
                node instanceof Filter filter
                        && filter.child() instanceof SashWindowFunction function
                    ? pushed(filter, function)
                    : node));
  }

  private LogicalPlan pushed(Filter filter, SashWindowFunction function) {
    Map<ExprId, Attribute> keys = function.keys();
    Map<Boolean, List<Expression>> byMovable =
        Scala.list(splitConjunctivePredicates(filter.condition())).stream()
            .collect(Collectors.partitioningBy(condition -> isMovable(condition, keys)));
    Optional<Expression> moved = byMovable.getOrDefault(true, List.of()).stream().reduce(And::new);
    if (moved.isEmpty()) {
      return filter;
    }
    Expression onInput =
        moved
            .get()
            .transformUp(
                Scala.rule(
                    part ->
                        part instanceof Attribute key
                            ? keys.getOrDefault(key.exprId(), key)
                            : part));
    LogicalPlan below = function.mapChildren(input -> new Filter(onInput, input));
    return byMovable.getOrDefault(false, List.of()).stream()
        .reduce(And::new)
        .<LogicalPlan>map(rest -> new Filter(rest, below))
        .orElse(below);
  }

  private static boolean isMovable(Expression part, Map<ExprId, Attribute> keys) {
    if (part instanceof Attribute column) {
      // Under a collation, a condition might tell the rows of one key apart.
      return keys.containsKey(column.exprId()) && Collations.isBinaryStable(column.dataType());
    }
    return cannotFail(part) && part.children().forall(child -> isMovable(child, keys));
  }

  /** Below the operator a condition also meets keys that never fire, and must not fail on them. */
  private static boolean cannotFail(Expression part) {
    if (part instanceof Cast cast) {
      return Cast.canUpCast(cast.child().dataType(), cast.dataType());
    }
    return part instanceof Literal
        || part instanceof BinaryComparison
        || part instanceof In
        || part instanceof InSet
        || part instanceof IsNull
        || part instanceof IsNotNull
        || part instanceof And
        || part instanceof Or
        || part instanceof Not
        || part instanceof StringPredicate
        || part instanceof GetStructField
        || part instanceof Lower
        || part instanceof Upper
        || part instanceof Length
        || part instanceof Substring
        || part instanceof Coalesce
        || part instanceof GetDateField
        || (part instanceof Remainder remainder
            && remainder.right() instanceof Literal divisor
            && divisor.value() instanceof Number number
            && number.longValue() > 0);
  }
}
