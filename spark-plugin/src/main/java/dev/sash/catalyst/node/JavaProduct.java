package dev.sash.catalyst.node;

import dev.sash.catalyst.Scala;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What Scala derives for a case class, given its elements. Catalyst copies, compares and
 * canonicalises a node through these, so they must be the arguments of its public constructor.
 */
public interface JavaProduct extends scala.Product {
  List<Object> elements();

  @Override
  default int productArity() {
    return elements().size();
  }

  @Override
  default Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  default boolean canEqual(@Nullable Object other) {
    return other != null && other.getClass() == getClass();
  }

  static boolean equal(JavaProduct node, @Nullable Object other) {
    return other instanceof JavaProduct product
        && node.canEqual(product)
        && node.elements().equals(product.elements());
  }

  /** An operator's children are its arguments of this type. */
  default <T> Seq<T> elementsOf(Class<T> type) {
    return Scala.seq(elements().stream().filter(type::isInstance).map(type::cast).toList());
  }

  /** The arguments of a copy, in which those of this type are replaced. */
  default <T> Object[] elementsWith(Class<T> type, Seq<T> replacements) {
    Iterator<T> rest = Scala.list(replacements).iterator();
    return elements().stream().map(each -> type.isInstance(each) ? rest.next() : each).toArray();
  }

  /** An element left out would make different nodes equal, and Spark would reuse one for both. */
  static List<Object> checked(Class<?> node, Object[] elements) {
    Constructor<?>[] constructors = node.getConstructors();
    if (constructors.length != 1 || constructors[0].getParameterCount() != elements.length) {
      throw new IllegalStateException(
          node.getName() + " needs one public constructor that passes all its arguments to super");
    }
    // Not List.of: its serial proxy cannot be read back inside a cyclic object graph.
    return Arrays.asList(elements);
  }
}
