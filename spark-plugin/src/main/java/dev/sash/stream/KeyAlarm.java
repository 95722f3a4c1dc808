package dev.sash.stream;

import dev.sash.catalyst.state.KeyStore;

/** The current key's one timer in Spark, for the earliest of its events. Store it with the key. */
public final class KeyAlarm {
  /** Later than any event, in either unit. */
  public static final long NEVER = Long.MAX_VALUE;

  private final KeyStore store;
  private long millis = NEVER;

  KeyAlarm(KeyStore store) {
    this.store = store;
  }

  long millis() {
    return millis;
  }

  /** Starts on a key that has new rows. */
  void restore(long storedMillis) {
    millis = storedMillis;
  }

  /** The stored timer if it is still to come, which it is when another one woke the key. */
  void restoreAfterWake(long storedMillis, long nowMicros) {
    millis = storedMillis > nowMicros / 1000 ? storedMillis : NEVER;
  }

  /** Has Spark call again once its clock reaches the event, or sooner. */
  void set(long eventMicros, long nowMicros) {
    long wanted = eventMicros == NEVER ? NEVER : -Math.floorDiv(-eventMicros, 1000);
    // Waking early is harmless, and moving a timer costs six operations on the store.
    boolean serves = millis <= wanted && wanted != NEVER && millis > nowMicros / 1000;
    if (!serves && millis != wanted) {
      if (millis != NEVER) {
        store.deleteTimer(millis);
      }
      if (wanted != NEVER) {
        store.registerTimer(wanted);
      }
      millis = wanted;
    }
  }
}
