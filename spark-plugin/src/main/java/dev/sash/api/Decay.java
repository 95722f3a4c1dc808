package dev.sash.api;

import static org.apache.spark.sql.functions.lit;

import java.util.stream.Stream;
import org.apache.spark.sql.Column;

/** How fast the weights of {@link Sash#ewma} fall. */
public final class Decay {
  private final Column rate;
  private final boolean adjusted;

  private Decay(Column rate, boolean adjusted) {
    this.rate = rate;
    this.adjusted = adjusted;
  }

  /** By the factor 1 - alpha with each row, where alpha is above 0 and at most 1. */
  public static Decay alpha(double alpha) {
    return of("alpha", alpha);
  }

  /** As for alpha = 2 / (span + 1). */
  public static Decay span(double rows) {
    return of("span", rows);
  }

  /** By half every so many rows. */
  public static Decay halfLife(double rows) {
    return of("half_life", rows);
  }

  /** By half in this time, such as "1 hour", by the window's first ORDER BY key. */
  public static Decay halfLife(String duration) {
    return of("half_life", duration);
  }

  /** The recursive form, which is {@code adjust => false} in SQL. */
  public Decay recursive() {
    return new Decay(rate, false);
  }

  Stream<Column> arguments() {
    return adjusted ? Stream.of(rate) : Stream.of(rate, Sash.named("adjust", lit(false)));
  }

  private static Decay of(String name, Object value) {
    return new Decay(Sash.named(name, lit(value)), true);
  }
}
