package dev.sash.api;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a user-defined window keeps, returns and reads. It is immutable: each method returns a copy.
 *
 * <p>The components of the result record are the result's columns, in snake case. Components of
 * both records may be primitives other than {@code char}, their boxes, {@code String}, {@code
 * byte[]}, {@code BigDecimal}, {@code Instant}, {@code LocalDate}, {@code LocalDateTime}, {@code
 * Duration}, {@code Period}, enums, and lists, maps and records of these.
 */
public final class Signature<S extends Record, R extends Record> {
  private final Class<S> state;
  private final Class<R> result;
  private final List<Parameter> parameters;
  private final Clock clock;
  private final int stateVersion;

  private Signature(
      Class<S> state, Class<R> result, List<Parameter> parameters, Clock clock, int stateVersion) {
    this.state = state;
    this.result = result;
    this.parameters = parameters;
    this.clock = clock;
    this.stateVersion = stateVersion;
  }

  /** A function on event time that reads nothing, with state version 1. */
  public static <S extends Record, R extends Record> Signature<S, R> of(
      Class<S> state, Class<R> result) {
    return new Signature<>(state, result, List.of(), Clock.EVENT_TIME, 1);
  }

  /**
   * Lists all that the function reads. The arguments among them are passed in this order, and rows
   * of equal time are sorted by the columns among them in this order.
   */
  public Signature<S, R> reads(Parameter... parameters) {
    Set<String> names = new HashSet<>();
    for (Parameter parameter : parameters) {
      String name = parameter.name().toLowerCase(Locale.ROOT);
      if (!names.add(name)) {
        throw new IllegalArgumentException("Two parameters are named " + name + ". Rename one.");
      }
      if (parameter.isArgument() && name.equals("event_time")) {
        throw new IllegalArgumentException(
            "Every call already has the argument event_time. Choose another name.");
      }
    }
    return new Signature<>(state, result, List.of(parameters), clock, stateVersion);
  }

  /** Chooses the clock of rows and timers. */
  public Signature<S, R> on(Clock clock) {
    return new Signature<>(state, result, parameters, requireNonNull(clock), stateVersion);
  }

  /**
   * Raise the version when the state changes its meaning but not its shape. A stream then refuses
   * the older checkpoint, as it does by itself when the shape changes.
   */
  public Signature<S, R> withStateVersion(int version) {
    return new Signature<>(state, result, parameters, clock, version);
  }

  public Class<S> state() {
    return state;
  }

  public Class<R> result() {
    return result;
  }

  public List<Parameter> parameters() {
    return parameters;
  }

  public Clock clock() {
    return clock;
  }

  public int stateVersion() {
    return stateVersion;
  }
}
