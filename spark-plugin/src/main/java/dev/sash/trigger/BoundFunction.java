package dev.sash.trigger;

import static java.util.Objects.requireNonNull;

import dev.sash.api.Arguments;
import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.api.Signature;
import dev.sash.api.WindowFunction;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user-defined window with the constants of one call, parsed and validated. */
public final class BoundFunction<S extends Record, R extends Record> implements Arguments {
  private final String name;
  private final WindowFunction<S, R> function;
  private final Signature<S, R> signature;
  private final ZoneId sessionZone;
  private final List<Constant<?>> constants = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private final List<Column<?>> columns = new ArrayList<>();
  private final Optional<FiringTimeColumn> firingTime;

  /** Takes the constants that the call gives, by name. */
  public BoundFunction(
      String name, WindowFunction<S, R> function, Map<String, ?> given, ZoneId sessionZone) {
    this.name = name;
    this.function = function;
    this.signature = function.signature();
    this.sessionZone = sessionZone;
    this.firingTime = FiringTimeColumn.in(signature.result());
    for (Parameter parameter : signature.parameters()) {
      if (parameter instanceof Constant<?> constant) {
        constants.add(constant);
        values.add(parse(constant, given.get(constant.name())));
      } else {
        columns.add((Column<?>) parameter);
      }
    }
    try {
      function.validate(this);
    } catch (RuntimeException refusal) {
      throw new WindowFunctionException(name, "refuses its arguments: " + why(refusal), refusal);
    }
  }

  public Signature<S, R> signature() {
    return signature;
  }

  /** The per-row values that the function reads, as {@link Host#value} numbers them. */
  public List<Column<?>> columns() {
    return columns;
  }

  @Override
  @SuppressWarnings("unchecked") // The value came from this constant.
  public <T> T get(Constant<T> constant) {
    return (T) values.get(indexOf(constant, constants));
  }

  @Override
  public ZoneId sessionZone() {
    return sessionZone;
  }

  WindowFunction<S, R> function() {
    return function;
  }

  int indexOf(Column<?> column) {
    return indexOf(column, columns);
  }

  private int indexOf(Parameter parameter, List<? extends Parameter> declared) {
    int index = declared.indexOf(parameter);
    if (index < 0) {
      throw misuse(
          "reads %s, which it does not list in Signature.reads.".formatted(parameter.name()));
    }
    return index;
  }

  void checkFiringTime(R result, Instant now) {
    if (firingTime.isPresent() && !now.equals(firingTime.get().read(result))) {
      throw misuse(
          "emitted %s at %s. The component marked @FiringTime must hold window.now()."
              .formatted(result, now));
    }
  }

  WindowFunctionException misuse(String problem) {
    return new WindowFunctionException(name, problem, null);
  }

  WindowFunctionException failure(String method, Throwable cause) {
    return cause instanceof WindowFunctionException named
        ? named
        : new WindowFunctionException(
            name,
            "failed in %s.%s: %s".formatted(function.getClass().getName(), method, cause),
            cause);
  }

  private Object parse(Constant<?> constant, @Nullable Object given) {
    if (given == null) {
      return constant
          .defaultValue()
          .orElseThrow(() -> misuse("needs the argument " + constant.name() + "."));
    }
    try {
      return requireNonNull(constant.convert(given), "Its parser returned null.");
    } catch (RuntimeException refusal) {
      throw new WindowFunctionException(
          name, "refuses %s = %s: %s".formatted(constant.name(), given, why(refusal)), refusal);
    }
  }

  private static String why(RuntimeException refusal) {
    return Objects.requireNonNullElseGet(refusal.getMessage(), refusal::toString);
  }
}
