package dev.sash.pattern.match;

import dev.sash.pattern.match.RowPattern.Alternatives;
import dev.sash.pattern.match.RowPattern.Anchor;
import dev.sash.pattern.match.RowPattern.Exclusion;
import dev.sash.pattern.match.RowPattern.Permutation;
import dev.sash.pattern.match.RowPattern.Repetition;
import dev.sash.pattern.match.RowPattern.Sequence;
import dev.sash.pattern.match.RowPattern.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pattern written out by Thompson's construction. A node's edges are in order of preference. */
final class Graph {
  /** Takes a row, tests an anchor, or only forks. */
  static final class Node {
    final @Nullable RowPattern step;
    final boolean excluded;
    List<Node> next;

    /** The last walk that came here. */
    private int walk;

    private Node(@Nullable RowPattern step, boolean excluded, List<Node> next) {
      this.step = step;
      this.excluded = excluded;
      this.next = next;
    }
  }

  final Node end = fork(List.of());
  final Node entry;
  private int walks;

  Graph(RowPattern pattern) {
    entry = fork(List.of(before(end, pattern, false)));
  }

  /**
   * The nodes that can take the row after this one's, the preferred first, and then the end if it
   * can be reached. Each node is passed once, so a loop that takes no row stops.
   */
  List<Node> after(Node node, boolean atStart, boolean atEnd) {
    walks++;
    List<Node> found = new ArrayList<>();
    Deque<Node> pending = new ArrayDeque<>(node.next);
    while (!pending.isEmpty() && end.walk != walks) {
      Node each = pending.pop();
      if (each.walk == walks) {
        continue;
      }
      each.walk = walks;
      if (each.equals(end) || each.step instanceof Variable) {
        found.add(each);
      } else if (each.step == null || (each.step == Anchor.START ? atStart : atEnd)) {
        for (int edge = each.next.size() - 1; edge >= 0; edge--) {
          pending.push(each.next.get(edge));
        }
      }
    }
    return found;
  }

  private static Node before(Node next, RowPattern pattern, boolean excluded) {
    if (pattern instanceof Sequence sequence) {
      Node first = next;
      for (int part = sequence.parts().size() - 1; part >= 0; part--) {
        first = before(first, sequence.parts().get(part), excluded);
      }
      return first;
    } else if (pattern instanceof Alternatives alternatives) {
      return fork(alternatives.parts().stream().map(part -> before(next, part, excluded)).toList());
    } else if (pattern instanceof Permutation permutation) {
      List<RowPattern> orders = new ArrayList<>();
      addOrders(new ArrayList<>(), new ArrayList<>(permutation.parts()), orders);
      return before(next, new Alternatives(orders), excluded);
    } else if (pattern instanceof Repetition repetition) {
      return repeated(next, repetition, excluded);
    } else if (pattern instanceof Exclusion exclusion) {
      return before(next, exclusion.body(), true);
    }
    return new Node(pattern, excluded, List.of(next));
  }

  private static Node repeated(Node next, Repetition repetition, boolean excluded) {
    Node first = next;
    int required = repetition.least();
    if (repetition.most() == RowPattern.UNBOUNDED) {
      Node again = fork(List.of());
      Node body = before(again, repetition.body(), excluded);
      again.next = choice(repetition, body, next);
      first = required == 0 ? fork(again.next) : body;
      required--;
    } else {
      for (int count = required; count < repetition.most(); count++) {
        first = fork(choice(repetition, before(first, repetition.body(), excluded), next));
      }
    }
    for (int count = 0; count < required; count++) {
      first = before(first, repetition.body(), excluded);
    }
    return first;
  }

  private static List<Node> choice(Repetition repetition, Node more, Node enough) {
    return repetition.greedy() ? List.of(more, enough) : List.of(enough, more);
  }

  private static void addOrders(
      List<RowPattern> placed, List<RowPattern> left, List<RowPattern> orders) {
    if (left.isEmpty()) {
      orders.add(new Sequence(List.copyOf(placed)));
    }
    for (int index = 0; index < left.size(); index++) {
      placed.add(left.remove(index));
      addOrders(placed, left, orders);
      left.add(index, placed.remove(placed.size() - 1));
    }
  }

  private static Node fork(List<Node> next) {
    return new Node(null, false, next);
  }
}
