package dev.sash.over.plan;

import dev.sash.over.layout.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntBinaryOperator;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * The order of independent windows that needs the fewest shuffles, and then the fewest sorts.
 *
 * <p>Rows that were shuffled by some keys serve every window that has those among its own. Only the
 * keys of a window are ever shuffled by, so the query is no less parallel than that window was.
 */
final class WindowOrder {
  private final List<Window> written;

  /** A group's place, from those in which its windows were written. */
  private final IntBinaryOperator place;

  private WindowOrder(List<Window> written, IntBinaryOperator place) {
    this.written = written;
    this.place = place;
  }

  /**
   * From the first to run to the last. It is the given list unless another is cheaper, and neither
   * a window nor what stands above them can tell the difference.
   */
  static List<Window> cheapest(List<Window> written, Layout above) {
    if (!above.needsAtMost(Layout.Need.ORDER)) {
      return written;
    }
    WindowRun before = new WindowRun(written, written.get(0));
    List<Window> cheapest = written;
    int cost = before.cost();
    // The later sort decides how the rows are left, and the earlier how ties are broken.
    for (IntBinaryOperator place : List.<IntBinaryOperator>of(Math::max, Math::min)) {
      List<Window> ordered = new WindowOrder(written, place).byShuffle();
      WindowRun after = new WindowRun(ordered, written.get(0));
      boolean same =
          after.breaksTiesAs(before)
              && (above.needsAtMost(Layout.Need.NOTHING) || after.endsAs(before));
      if (same && after.cost() < cost) {
        cheapest = ordered;
        cost = after.cost();
      }
    }
    return cheapest;
  }

  private List<Window> byShuffle() {
    List<Window> byKeys = new ArrayList<>(written);
    byKeys.sort(Comparator.comparingInt(window -> WindowRun.keys(window).size()));
    return groups(
            byKeys, (first, other) -> WindowRun.keys(other).containsAll(WindowRun.keys(first)))
        .stream()
        .flatMap(group -> bySort(group).stream())
        .toList();
  }

  /** Each window follows the one whose sort it can use. The first has the fewest keys. */
  private List<Window> bySort(List<Window> windows) {
    List<Window> byLength = new ArrayList<>(windows);
    byLength.sort(
        Comparator.<Window>comparingInt(window -> WindowRun.keys(window).size())
            .thenComparingInt(window -> -window.orderSpec().size()));
    List<List<Window>> sorts =
        groups(
            byLength,
            (first, other) ->
                SortOrder.orderingSatisfies(WindowRun.sortOf(first), WindowRun.sortOf(other)));
    int shuffling = 0;
    while (!WindowRun.keys(sorts.get(shuffling).get(0)).equals(WindowRun.keys(windows.get(0)))) {
      shuffling++;
    }
    sorts.add(0, sorts.remove(shuffling));
    return sorts.stream().flatMap(List::stream).toList();
  }

  /** Puts each window with the first that serves it. The groups come by their places. */
  private List<List<Window>> groups(List<Window> windows, BiPredicate<Window, Window> serves) {
    List<Window> left = new ArrayList<>(windows);
    List<List<Window>> groups = new ArrayList<>();
    while (!left.isEmpty()) {
      Window first = left.get(0);
      List<Window> group = left.stream().filter(other -> serves.test(first, other)).toList();
      groups.add(group);
      left.removeAll(group);
    }
    groups.sort(
        Comparator.comparingInt(
            group -> group.stream().mapToInt(written::indexOf).reduce(place).orElse(0)));
    return groups;
  }
}
