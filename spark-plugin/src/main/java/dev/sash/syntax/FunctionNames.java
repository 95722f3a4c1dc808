package dev.sash.syntax;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.CaseClasses;
import dev.sash.catalyst.shim.major.ComputedNames;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.collection.immutable.Seq;

/** Finds and replaces the function names in what a parser returns. */
public final class FunctionNames {
  private FunctionNames() {}

  /** A name that IDENTIFIER computes is replaced when Spark has computed it. */
  public static <T extends TreeNode<T>> T replace(T tree, UnaryOperator<List<String>> rename) {
    return ParsedTrees.transform(
        tree,
        node -> {
          if (!(node instanceof ExpressionWithUnresolvedIdentifier computed)) {
            return renamed(node, rename);
          }
          return ComputedNames.thenChanged(
              computed,
              call -> call.transformUp(Scala.rule(part -> (Expression) renamed(part, rename))));
        });
  }

  /**
   * Writes the calls of each chosen function that is an item of some GROUP BY with IDENTIFIER, so
   * that {@link #replace} waits until their statement is analysed.
   */
  public static LogicalPlan deferGroups(LogicalPlan plan, Predicate<List<String>> chosen) {
    Set<String> grouped = new HashSet<>();
    ParsedTrees.transform(
        plan,
        node -> {
          if (node instanceof Aggregate aggregate) {
            for (Expression item : Scala.list(aggregate.groupingExpressions())) {
              if (item instanceof UnresolvedFunction call
                  && chosen.test(Scala.list(call.nameParts()))) {
                grouped.add(folded(call));
              }
            }
          }
          return node;
        });
    return ParsedTrees.transform(
        plan,
        node ->
            node instanceof UnresolvedFunction call && grouped.contains(folded(call))
                ? deferred(call, UnaryOperator.identity())
                : node);
  }

  /** The call written with IDENTIFIER, so that it is renamed when its statement is analysed. */
  public static Expression deferred(UnresolvedFunction call, UnaryOperator<List<String>> rename) {
    // Spark expands a star only directly inside a function.
    return call.children().exists(Star.class::isInstance)
        ? (Expression) renamed(call, rename)
        : ComputedNames.deferred(call, later -> (Expression) renamed(later, rename));
  }

  private static String folded(UnresolvedFunction call) {
    return call.nameParts().last().toLowerCase(Locale.ROOT);
  }

  @SuppressWarnings("unchecked") // Both have the name first.
  private static Object renamed(Object node, UnaryOperator<List<String>> rename) {
    if (!(node instanceof UnresolvedFunction || node instanceof UnresolvedFunctionName)) {
      return node;
    }
    @Nullable Object[] parts = CaseClasses.parts((Product) node);
    List<String> name = Scala.list((Seq<String>) requireNonNull(parts[0]));
    List<String> renamed = rename.apply(name);
    parts[0] = Scala.seq(renamed);
    return renamed.equals(name) ? node : ParsedTrees.copy(node, parts);
  }
}
