package dev.sash.sliding;

/** The keys in a queue, by rank. */
public interface OrderStatistics {
  long size();

  void add(long key);

  /** Removes the oldest key, which the caller names. */
  void remove(long oldest);

  void clear();

  /** The key with this many before it in ascending order. */
  long select(long rank);

  /** The key after the one that was just selected. */
  long following();
}
