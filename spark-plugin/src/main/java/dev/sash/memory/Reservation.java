package dev.sash.memory;

/** The memory of a structure that knows what to do when there is no more. */
public interface Reservation {
  /** Declares the structure's size, and says whether the task has room for it. */
  boolean resize(long bytes);
}
