package dev.sash.catalyst.shim;

import dev.sash.catalyst.Scala;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.catalyst.expressions.SupportQueryContext;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Reads and copies Scala's case classes, whose constructors differ between versions of Spark. */
public final class CaseClasses {
  private CaseClasses() {}

  /** The constructor's arguments. */
  public static @Nullable Object[] parts(Product product) {
    Object[] parts = new Object[product.productArity()];
    Arrays.setAll(parts, product::productElement);
    return parts;
  }

  /** The names of the constructor's arguments. Scala 2.12 tells none. */
  public static List<String> namesOfParts(Product product) {
    Method name =
        MethodUtils.getAccessibleMethod(product.getClass(), "productElementName", int.class);
    return IntStream.range(0, name == null ? 0 : product.productArity())
        .mapToObj(index -> String.valueOf(Failable.get(() -> name.invoke(product, index))))
        .toList();
  }

  /** A member that many classes have, with no common type. */
  public static Optional<Object> member(Object owner, String name) {
    return Optional.ofNullable(MethodUtils.getAccessibleMethod(owner.getClass(), name))
        .map(reader -> Failable.get(() -> reader.invoke(owner)));
  }

  /** Another of the same class, with these arguments. */
  public static Object copy(Object original, @Nullable Object[] parts) {
    try {
      return ConstructorUtils.invokeConstructor(original.getClass(), parts);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException("Cannot copy a " + original.getClass().getName(), failure);
    }
  }

  /**
   * The node, made anew at another origin: each of Catalyst's own ways to copy keeps the old one. A
   * singleton stays as it is.
   */
  @SuppressWarnings("unchecked") // The copy has the node's class.
  public static <T extends TreeNode<T>> TreeNode<T> madeAt(Origin origin, TreeNode<T> node) {
    @Nullable Object[] parts = ArrayUtils.addAll(parts(node), Scala.array(node.otherCopyArgs()));
    if (ConstructorUtils.getMatchingAccessibleConstructor(
            node.getClass(), ClassUtils.toClass(parts))
        == null) {
      return node;
    }
    T copy = (T) CurrentOrigin.withOrigin(origin, () -> copy(node, parts));
    copy.copyTagsFrom((T) node);
    // Spark counts the old origin's context among the tags.
    if (copy instanceof SupportQueryContext failing) {
      failing.queryContext_$eq(failing.initQueryContext());
    }
    return copy;
  }
}
