package dev.sash.catalyst;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Finds and replaces the function names in what a parser returns.
 *
 * <p>Catalyst's transforms do not enter a parsed plan's CTEs or the query of a command such as
 * EXPLAIN, so this walks the constructor arguments of every node. Copying a node from them also
 * avoids the constructors, which differ between Spark versions.
 */
public final class FunctionNames {
  private final UnaryOperator<Object> change;

  private FunctionNames(UnaryOperator<Object> change) {
    this.change = change;
  }

  /** A name that IDENTIFIER computes is replaced when Spark has computed it. */
  public static <T extends TreeNode<T>> T replace(T tree, UnaryOperator<List<String>> rename) {
    return transform(
        tree,
        node -> {
          if (!(node instanceof ExpressionWithUnresolvedIdentifier computed)) {
            return renamed(node, rename);
          }
          return new ExpressionWithUnresolvedIdentifier(
              computed.identifierExpr(),
              computed.otherExprs(),
              (name, others) ->
                  computed
                      .exprBuilder()
                      .apply(name, others)
                      .transformUp(Scala.rule(part -> (Expression) renamed(part, rename))));
        });
  }

  /**
   * Writes the calls of each chosen function that is an item of some GROUP BY with IDENTIFIER, so
   * that {@link #replace} waits until their statement is analysed.
   */
  public static LogicalPlan deferGroups(LogicalPlan plan, Predicate<List<String>> chosen) {
    Set<String> grouped = new HashSet<>();
    transform(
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
    return transform(
        plan,
        node ->
            node instanceof UnresolvedFunction call
                    && grouped.contains(folded(call))
                    // Spark expands a star only directly inside a function.
                    && !call.children().exists(Star.class::isInstance)
                ? new ExpressionWithUnresolvedIdentifier(
                    Literal.create("deferred", DataTypes.StringType),
                    call.children(),
                    (name, children) -> call.withNewChildren(children))
                : node);
  }

  private static String folded(UnresolvedFunction call) {
    return call.nameParts().last().toLowerCase(Locale.ROOT);
  }

  @SuppressWarnings("unchecked") // Both have the name first.
  private static Object renamed(Object node, UnaryOperator<List<String>> rename) {
    if (!(node instanceof UnresolvedFunction || node instanceof UnresolvedFunctionName)) {
      return node;
    }
    @Nullable Object[] parts = parts((Product) node);
    List<String> name = Scala.list((Seq<String>) requireNonNull(parts[0]));
    List<String> renamed = rename.apply(name);
    parts[0] = Scala.seq(renamed);
    return renamed.equals(name) ? node : copy(node, parts);
  }

  /** Returns the tree itself if no node changes. */
  @SuppressWarnings("unchecked") // A plan stays a plan, and an expression an expression.
  private static <T extends TreeNode<T>> T transform(T tree, UnaryOperator<Object> change) {
    return (T) requireNonNull(new FunctionNames(change).visit(tree));
  }

  private static @Nullable Object[] parts(Product product) {
    Object[] parts = new Object[product.productArity()];
    Arrays.setAll(parts, product::productElement);
    return parts;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing trees deeply would be quadratic.
  private @Nullable Object visit(@Nullable Object value) {
    @Nullable Object[] parts;
    if (value instanceof Seq<?> sequence) {
      parts = CollectionConverters.asJava(sequence).toArray();
    } else if (value instanceof Product product
        && !(value instanceof Literal || value instanceof DataType)) {
      parts = parts(product);
    } else {
      return value;
    }
    boolean changed = false;
    for (int index = 0; index < parts.length; index++) {
      Object visited = visit(parts[index]);
      changed |= visited != parts[index];
      parts[index] = visited;
    }
    Object node = changed ? copy(value, parts) : value;
    return node instanceof TreeNode<?> tree
        ? CurrentOrigin.withOrigin(tree.origin(), () -> change.apply(tree))
        : node;
  }

  private static Object copy(Object original, @Nullable Object[] parts) {
    if (original instanceof TreeNode<?> node) {
      return node.makeCopy(parts);
    }
    if (original instanceof Seq) {
      return Scala.seqOf(parts);
    }
    try {
      return ConstructorUtils.invokeConstructor(original.getClass(), parts);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("Cannot copy a " + original.getClass().getName(), failure);
    }
  }
}
