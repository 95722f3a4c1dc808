package dev.sash.api;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An argument that is the same for all rows, and never null. Read it with {@link
 * Arguments#get(Constant)}. It is immutable: each method returns a copy.
 */
public final class Constant<T> implements Parameter {
  private final String name;
  private final Class<?> type;
  private final Function<Object, T> conversion;
  private final @Nullable T defaultValue;
  private final boolean pinned;

  private Constant(
      String name,
      Class<?> type,
      Function<Object, T> conversion,
      @Nullable T defaultValue,
      boolean pinned) {
    this.pinned = pinned;
    this.name = name;
    this.type = type;
    this.conversion = conversion;
    this.defaultValue = defaultValue;
  }

  public static <T> Constant<T> of(String name, Class<T> type) {
    Class<T> boxed = Boxes.boxed(type);
    return new Constant<>(name, boxed, boxed::cast, null, false);
  }

  /** A length of time that must be positive. */
  public static Constant<Duration> positiveDuration(String name) {
    return of(name, Duration.class)
        .require(length -> length.compareTo(Duration.ZERO) > 0, "positive");
  }

  /** Refuses a call whose value fails the test, with "It must be {@code requirement}." */
  public Constant<T> require(Predicate<? super T> test, String requirement) {
    Function<Object, T> checked =
        conversion.andThen(
            value -> {
              if (!test.test(value)) {
                throw new IllegalArgumentException("It must be " + requirement + ".");
              }
              return value;
            });
    return new Constant<>(name, type, checked, defaultValue, pinned);
  }

  /** Parses the value before the first row. An exception from the parser refuses the call. */
  public <U> Constant<U> map(Function<? super T, ? extends U> parser) {
    U parsedDefault = defaultValue == null ? null : parser.apply(defaultValue);
    return new Constant<>(name, type, conversion.andThen(parser), parsedDefault, pinned);
  }

  /** Lets a call leave the argument out. */
  public Constant<T> orElse(T value) {
    return new Constant<>(name, type, conversion, requireNonNull(value), pinned);
  }

  /**
   * Says that open windows mean something else under another value. A stream then refuses to resume
   * if the value, after any {@link #map}, has another {@code toString()}.
   */
  public Constant<T> pinned() {
    return new Constant<>(name, type, conversion, defaultValue, true);
  }

  public boolean isPinned() {
    return pinned;
  }

  /** What the function reads when a call passes this instance of {@link #type()}. */
  public T convert(Object value) {
    return conversion.apply(value);
  }

  public Optional<T> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Class<?> type() {
    return type;
  }

  @Override
  public boolean isArgument() {
    return true;
  }
}
