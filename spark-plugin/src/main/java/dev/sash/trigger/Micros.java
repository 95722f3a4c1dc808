package dev.sash.trigger;

import java.time.Instant;

/** Times as Spark keeps them: microseconds since the epoch. */
public final class Micros {
  /** Later than any row or timer. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final long PER_SECOND = 1_000_000;

  private Micros() {}

  public static long of(Instant time) {
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), PER_SECOND), time.getNano() / 1000);
  }

  public static Instant toInstant(long time) {
    return Instant.ofEpochSecond(
        Math.floorDiv(time, PER_SECOND), Math.floorMod(time, PER_SECOND) * 1000);
  }

  static long later(long time, long positiveLength) {
    long sum = time + positiveLength;
    return sum < time ? NEVER : sum;
  }
}
