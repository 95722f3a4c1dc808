package dev.sash.over.spread;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import scala.math.Ordering;

/**
 * The rows up to the greatest bound that a task's rows bring. Their frames never look back.
 *
 * @param leastTime the number of the MIN of the rows' time among the aggregates
 * @param greatestBound that of the MAX of their upper bound
 */
record ReachHalo(Ordering<Object> ordering, int leastTime, int greatestBound) implements Halo {
  @Override
  public int first(Summaries summaries, int from, int to) {
    return from;
  }

  @Override
  public int end(Summaries summaries, int from, int to) {
    Object limit =
        IntStream.range(from, to)
            .mapToObj(segment -> summaries.extreme(greatestBound, segment))
            .filter(Objects::nonNull)
            .max(ordering)
            .orElse(null);
    int end = to;
    for (int segment = to; limit != null && segment < summaries.size(); segment++) {
      Object time = summaries.extreme(leastTime, segment);
      if (time != null && ordering.gt(time, limit)) {
        break;
      }
      end = time == null ? end : segment + 1;
    }
    return end;
  }

  @Override
  public List<Double> margins(long rangeRows) {
    return List.of(NEAR, FAR);
  }
}
