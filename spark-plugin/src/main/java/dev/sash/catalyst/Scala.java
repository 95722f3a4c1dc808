package dev.sash.catalyst;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.PartialFunction;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.JavaConverters;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractPartialFunction;

/** Conversions between Java's collections and functions and Scala's. */
@SuppressWarnings("deprecation") // Scala 2.12 has no other converters.
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(Collection<? extends T> elements) {
    return JavaConverters.asScalaBuffer(List.<T>copyOf(elements)).toList();
  }

  @SafeVarargs
  public static <T> Seq<T> seqOf(T... elements) {
    return seq(Arrays.asList(elements));
  }

  public static <T> List<T> list(scala.collection.Seq<? extends T> elements) {
    return List.copyOf(JavaConverters.seqAsJavaList(elements));
  }

  public static <T, R> Seq<R> mapped(Seq<T> elements, Function<? super T, ? extends R> function) {
    return seq(list(elements).stream().map(function).toList());
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    scala.collection.immutable.Map<K, V> map = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      map = map.updated(entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> entries) {
    return JavaConverters.mapAsJavaMap(entries);
  }

  /** The elements of any collection. They may be null. */
  public static Object[] array(scala.collection.Iterable<?> elements) {
    return JavaConverters.asJavaCollection(elements).toArray();
  }

  public static <T> Option<T> option(Optional<T> optional) {
    return Option.apply(optional.orElse(null));
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return option.isEmpty() ? Optional.empty() : Optional.ofNullable(option.get());
  }

  /** The elements up to the first null. The source is not asked again after that. */
  public static <T> Iterator<T> untilNull(Supplier<@Nullable T> source) {
    return new AbstractIterator<>() {
      private @Nullable T next;
      private boolean ended;

      @Override
      public boolean hasNext() {
        if (next == null && !ended) {
          next = source.get();
          ended = next == null;
        }
        return !ended;
      }

      @Override
      public T next() {
        T element = hasNext() ? next : null;
        if (element == null) {
          throw new NoSuchElementException();
        }
        next = null;
        return element;
      }
    };
  }

  /** A rule for {@code transform}: return the node itself to leave it alone. */
  public static <T> PartialFunction<T, T> rule(UnaryOperator<T> rewrite) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return rewrite.apply(node);
      }
    };
  }
}
