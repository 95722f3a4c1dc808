package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import scala.collection.immutable.Seq;

/**
 * The order of independent windows that needs the fewest shuffles, and then the fewest sorts.
 *
 * <p>Rows that were shuffled by some keys serve every window that has those among its own. Only the
 * keys of a window are ever shuffled by, so the query is no less parallel than that window was.
 */
final class WindowOrder {
  private WindowOrder() {}

  /** From the first to run to the last. It is the given list unless another is cheaper. */
  static List<Window> cheapest(List<Window> written) {
    List<Window> left = new ArrayList<>(written);
    left.sort(Comparator.comparingInt(window -> keys(window).size()));
    List<Window> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      Set<Expression> shuffledBy = keys(left.get(0));
      List<Window> served =
          left.stream().filter(window -> keys(window).containsAll(shuffledBy)).toList();
      ordered.addAll(bySort(served));
      left.removeAll(served);
    }
    return cost(ordered) < cost(written) ? ordered : written;
  }

  /** Each window follows the one whose sort it can use. The first has the fewest keys. */
  private static List<Window> bySort(List<Window> windows) {
    List<Window> left = new ArrayList<>(windows);
    left.sort(
        Comparator.<Window>comparingInt(window -> keys(window).size())
            .thenComparingInt(window -> -window.orderSpec().size()));
    List<Window> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      Seq<SortOrder> sorted = sortOf(left.get(0));
      List<Window> served =
          left.stream()
              .filter(window -> SortOrder.orderingSatisfies(sorted, sortOf(window)))
              .toList();
      ordered.addAll(served);
      left.removeAll(served);
    }
    return ordered;
  }

  /** A shuffle counts for more than all the sorts. */
  private static int cost(List<Window> windows) {
    int cost = 0;
    Set<Expression> shuffledBy = null;
    Seq<SortOrder> sorted = Scala.seqOf();
    for (Window window : windows) {
      Set<Expression> keys = keys(window);
      if (shuffledBy == null || !keys.containsAll(shuffledBy)) {
        shuffledBy = keys;
        sorted = Scala.seqOf();
        cost += windows.size() + 1;
      }
      if (!SortOrder.orderingSatisfies(sorted, sortOf(window))) {
        sorted = sortOf(window);
        cost++;
      }
    }
    return cost;
  }

  private static Set<Expression> keys(Window window) {
    return Scala.list(window.partitionSpec()).stream()
        .map(Expression::canonicalized)
        .collect(Collectors.toSet());
  }

  private static Seq<SortOrder> sortOf(Window window) {
    return Columns.concat(
        Scala.list(Scala.mapped(window.partitionSpec(), Columns::ascending)),
        Scala.list(window.orderSpec()));
  }
}
