package dev.sash.stream.waiting;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** A number for each time. When the times are too many, they are rounded down to a coarser unit. */
final class TimeCounts implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int mostTimes;
  private Map<Long, Long> counts = new HashMap<>();
  private long unit = 1;

  TimeCounts(int mostTimes) {
    this.mostTimes = mostTimes;
  }

  void add(long time, long count) {
    put(time, count);
    while (counts.size() > mostTimes) {
      coarsen(unit * 10);
    }
  }

  void addAll(TimeCounts other) {
    if (other.unit > unit) {
      coarsen(other.unit);
    }
    other.counts.forEach(this::add);
  }

  OptionalLong earliest() {
    return counts.keySet().stream().mapToLong(Long::longValue).min();
  }

  private void put(long time, long count) {
    counts.merge(
        time - Math.floorMod(time, unit),
        count,
        (one, other) -> one + other == 0 ? null : one + other);
  }

  private void coarsen(long coarser) {
    Map<Long, Long> finer = counts;
    counts = new HashMap<>();
    unit = coarser;
    finer.forEach(this::put);
  }
}
