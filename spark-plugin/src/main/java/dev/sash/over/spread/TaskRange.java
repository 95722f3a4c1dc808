package dev.sash.over.spread;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One task's part of a key. It gives results for the segments {@code [from, to)}, and reads {@code
 * [first, end)}: the rest of those are its halo.
 */
record TaskRange(int first, int from, int to, int end) {
  /** A halo of this many rows is never too large. */
  private static final int SMALL_HALO = 10_000;

  /**
   * Shares a key's segments out, among half as many tasks each time the halos come to more than
   * half of the rows. Empty if that leaves one task.
   */
  public static List<TaskRange> share(
      Summaries summaries, KeyCuts key, BiFunction<Integer, Integer, TaskRange> reach) {
    List<Integer> starts = key.starts();
    for (int stride = 1; stride < starts.size(); stride *= 2) {
      List<TaskRange> ranges = new ArrayList<>();
      for (int index = 1, from = 0; index <= starts.size(); index++) {
        int to = index < starts.size() ? starts.get(index) : summaries.size();
        if (index % stride == 0 || to == summaries.size() || key.isEdgeOfSpan(to)) {
          if (summaries.rows(from, to) > 0) {
            ranges.add(reach.apply(from, to));
          }
          from = to;
        }
      }
      long haloRows = ranges.stream().mapToLong(range -> range.haloRows(summaries)).sum();
      if (haloRows
          <= Math.max(summaries.rows(0, summaries.size()) / 2, (long) SMALL_HALO * ranges.size())) {
        return ranges;
      }
    }
    return List.of();
  }

  public long haloRows(Summaries summaries) {
    return summaries.rows(first, from) + summaries.rows(to, end);
  }

  static TaskRange reaching(Summaries summaries, int from, int to, List<Halo> halos) {
    return new TaskRange(
        halos.stream().mapToInt(halo -> halo.first(summaries, from, to)).min().orElse(from),
        from,
        to,
        halos.stream().mapToInt(halo -> halo.end(summaries, from, to)).max().orElse(to));
  }
}
