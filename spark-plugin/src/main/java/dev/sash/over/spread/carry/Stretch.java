package dev.sash.over.spread.carry;

import dev.sash.over.spread.cut.KeyCuts;
import java.util.ArrayList;
import java.util.List;

/**
 * One task's part of a key. It gives results for the segments {@code [from, to)}, and reads {@code
 * [first, end)}: the rest of those are its halo.
 */
public record Stretch(int first, int from, int to, int end) {
  /** A halo of this many rows is never too large. */
  private static final int SMALL_HALO = 10_000;

  /**
   * Shares a key's segments out, among half as many tasks each time the halos come to more than
   * half of the rows. Empty if that leaves one task.
   */
  public static List<Stretch> share(Strip strip, KeyCuts key, Needs needs) {
    List<Integer> starts = key.starts();
    for (int stride = 1; stride < starts.size(); stride *= 2) {
      List<Stretch> stretches = new ArrayList<>();
      for (int index = 1, from = 0; index <= starts.size(); index++) {
        int to = index < starts.size() ? starts.get(index) : strip.size();
        if (index % stride == 0 || to == strip.size() || key.isEdgeOfSpan(to)) {
          if (strip.rows(from, to) > 0) {
            stretches.add(reaching(strip, from, to, needs.reaches()));
          }
          from = to;
        }
      }
      long halos = stretches.stream().mapToLong(stretch -> stretch.haloRows(strip)).sum();
      if (halos
          <= Math.max(strip.rows(0, strip.size()) / 2, (long) SMALL_HALO * stretches.size())) {
        return stretches;
      }
    }
    return List.of();
  }

  public long haloRows(Strip strip) {
    return strip.rows(first, from) + strip.rows(to, end);
  }

  private static Stretch reaching(Strip strip, int from, int to, List<Reach> reaches) {
    return new Stretch(
        reaches.stream().mapToInt(reach -> reach.first(strip, from, to)).min().orElse(from),
        from,
        to,
        reaches.stream().mapToInt(reach -> reach.end(strip, from, to)).max().orElse(to));
  }
}
