package dev.sash.over.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.over.layout.RowOrder;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import scala.collection.immutable.Seq;

/** The shuffles and sorts of some windows in one order, and how each of them finds its rows. */
final class WindowRun {
  /** Stands for the order of the input. */
  private static final SortOrder AS_GIVEN = Columns.ascending(Literal.TrueLiteral());

  /**
   * For each window: the order of its rows, as far as sorts since the last shuffle have fixed it.
   */
  private final IdentityHashMap<Window, List<SortOrder>> orders = new IdentityHashMap<>();

  private Set<Expression> shuffledBy;
  private List<SortOrder> order;
  private int cost;

  /** The window written first finds the input's order, whichever of the others a query reads. */
  WindowRun(List<Window> windows, Window firstWritten) {
    shuffledBy = keys(windows.get(0));
    order = shuffledBy.equals(keys(firstWritten)) ? List.of(AS_GIVEN) : List.of();
    Seq<SortOrder> sorted = Scala.seqOf();
    for (Window window : windows) {
      if (!keys(window).containsAll(shuffledBy)) {
        shuffledBy = keys(window);
        sorted = Scala.seqOf();
        order = List.of();
        cost += windows.size() + 1;
      }
      if (!SortOrder.orderingSatisfies(sorted, sortOf(window))) {
        sorted = sortOf(window);
        order = Scala.list(Columns.concat(Scala.list(sorted), without(order, sorted)));
        cost++;
      }
      orders.put(window, order);
    }
  }

  /** A shuffle counts for more than all the sorts. */
  int cost() {
    return cost;
  }

  /** Whether each window that can tell finds its ties in an order that the other run could give. */
  boolean breaksTiesAs(WindowRun other) {
    return orders.keySet().stream()
        .filter(window -> RowOrder.heededAmongTies(window.windowExpressions()).isPresent())
        .allMatch(window -> startsWith(tiesOf(window), other.tiesOf(window)));
  }

  /** Whether it leaves the rows in a layout that the other could give. */
  boolean endsAs(WindowRun other) {
    return shuffledBy.equals(other.shuffledBy) && startsWith(order, other.order);
  }

  static Set<Expression> keys(Window window) {
    return Set.copyOf(Scala.list(Scala.mapped(window.partitionSpec(), Expression::canonicalized)));
  }

  static Seq<SortOrder> sortOf(Window window) {
    return Columns.sortOf(window.partitionSpec(), window.orderSpec());
  }

  private List<SortOrder> tiesOf(Window window) {
    return without(Objects.requireNonNull(orders.get(window)), sortOf(window));
  }

  private static List<SortOrder> without(List<SortOrder> order, Seq<SortOrder> decided) {
    return order.stream()
        .filter(key -> !decided.exists(each -> each.child().semanticEquals(key.child())))
        .toList();
  }

  private static boolean startsWith(List<SortOrder> order, List<SortOrder> start) {
    return SortOrder.orderingSatisfies(Scala.seq(order), Scala.seq(start));
  }
}
