package dev.sash.syntax;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.CaseClasses;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * Rewrites what a parser returns.
 *
 * <p>Catalyst's transforms do not enter a parsed plan's CTEs, its named windows or the query of a
 * command such as EXPLAIN, so this walks the constructor arguments of every node. Copying a node
 * from them also avoids the constructors, which differ between Spark versions.
 */
public final class ParsedTrees {
  private final UnaryOperator<Object> change;

  private ParsedTrees(UnaryOperator<Object> change) {
    this.change = change;
  }

  /** Offers each node and each string, from the leaves up. Returns the tree if none changes. */
  @SuppressWarnings("unchecked") // A plan stays a plan, and an expression an expression.
  public static <T extends TreeNode<T>> T transform(T tree, UnaryOperator<Object> change) {
    return (T) requireNonNull(new ParsedTrees(change).visit(tree));
  }

  /** Another of the same kind, with these arguments or elements. */
  static Object copy(Object original, @Nullable Object[] parts) {
    if (original instanceof TreeNode<?> node) {
      return node.makeCopy(parts);
    } else if (original instanceof Seq) {
      return Scala.seqOf(parts);
    } else if (original instanceof scala.collection.immutable.Map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (Object part : parts) {
        Tuple2<?, ?> pair = (Tuple2<?, ?>) requireNonNull(part);
        entries.put(pair._1(), pair._2());
      }
      return Scala.map(entries);
    }
    return CaseClasses.copy(original, parts);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing trees deeply would be quadratic.
  private @Nullable Object visit(@Nullable Object value) {
    @Nullable Object[] parts;
    if (value instanceof Seq<?> sequence) {
      parts = Scala.array(sequence);
    } else if (value instanceof scala.collection.immutable.Map<?, ?> map) {
      parts = Scala.array(map);
    } else if (value instanceof Product product
        && !(value instanceof Literal || value instanceof DataType)) {
      parts = CaseClasses.parts(product);
    } else {
      return value instanceof String || value instanceof Literal ? change.apply(value) : value;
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
}
