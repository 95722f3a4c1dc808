package dev.sash.trigger;

import org.jspecify.annotations.Nullable;

/**
 * Where a key's rows come from and where its results go.
 *
 * @param <A> the ordinary aggregates of one window
 */
public interface Host<A> {
  /** The current row's value of the signature's column at this index. */
  @Nullable Object value(int column);

  A newAggregates();

  /** Adds the current row. */
  void accumulate(A aggregates);

  /** Fires. The aggregates cannot change before {@link #settle}, so they may be read there. */
  void emit(Record result, A aggregates);

  /** Follows each row and timer that a window has handled. A closed one is not seen again. */
  default void settle(A aggregates, boolean closed) {}
}
