package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.stream.time.Definitions;
import dev.sash.stream.time.EventOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Gives a chain the operators that its checkpoint has, in their order. Spark knows an operator by
 * its place, and can neither add one to a checkpoint nor take one away.
 *
 * @param columns those that the chain has before its first window
 */
record StageOrder(
    StoredWindows stored, Definitions definitions, Wording wording, AttributeSet columns) {
  /**
   * From the bottom up.
   *
   * @param ordered the chain's windows, in an order that follows the ranks where it is free to
   * @param isOnlyChain whether every stored window belongs to this chain
   */
  List<Stage> of(
      Function<ToIntFunction<StreamWindow>, List<StreamWindow>> ordered, boolean isOnlyChain) {
    List<StreamWindow> plain = ordered.apply(window -> 0);
    if (stored.isEmpty()) {
      return plain.stream().map(window -> new Stage(window, Optional.empty())).toList();
    }
    List<StoredWindow> remaining = stored.remaining();
    List<StoredWindow> own =
        new ArrayList<>(
            remaining.subList(
                0, isOnlyChain ? remaining.size() : Math.min(remaining.size(), plain.size())));
    Collections.reverse(own);
    stored.take(own.size());
    List<List<String>> specifications = own.stream().map(StoredWindow::specification).toList();
    List<StreamWindow> windows =
        plain.stream().map(StreamWindow::specification).toList().equals(specifications)
            ? plain
            : ordered.apply(window -> specifications.indexOf(window.specification()));
    if (windows.size() > own.size()) {
      throw newOperator(windows, specifications);
    }
    Deque<StreamWindow> pending = new ArrayDeque<>(windows);
    List<Stage> stages = new ArrayList<>();
    for (StoredWindow each : own) {
      boolean isGone =
          pending.size() < own.size() - stages.size()
              && (pending.isEmpty()
                  || !pending.element().specification().equals(each.specification()));
      stages.add(new Stage(isGone ? retired(each) : pending.remove(), Optional.of(each)));
    }
    return stages;
  }

  private RuntimeException newOperator(
      List<StreamWindow> windows, List<List<String>> specifications) {
    List<List<String>> free = new ArrayList<>(specifications);
    StreamWindow added =
        windows.stream()
            .filter(window -> !free.remove(window.specification()))
            .findFirst()
            .orElseThrow();
    return stored
        .resumption()
        .refusal(
            ("The call %s, with PARTITION BY %s, needs one more stateful operator, and Spark cannot add one to a"
                    + " checkpoint. Compute it in a second stream.")
                .formatted(added.describe(), added.specification().get(0)));
  }

  private StreamWindow retired(StoredWindow window) {
    List<Expression> keys =
        EarlyTexts.items(window.specification().get(0)).stream()
            .<Expression>map(name -> column(name, window))
            .toList();
    Attribute time =
        column(
            StringUtils.substringBefore(
                EarlyTexts.items(window.specification().get(1)).get(0), " ASC"),
            window);
    if (!EventOrder.isWatermarked(time)) {
      throw cannotRetire(window);
    }
    return StreamWindow.retired(keys, time, definitions, wording);
  }

  private Attribute column(String text, StoredWindow window) {
    return Scala.list(columns.toSeq()).stream()
        .filter(column -> wording.written(List.of(column)).equals("[" + text + "]"))
        .min(Comparator.comparingLong(column -> column.exprId().id()))
        .orElseThrow(() -> cannotRetire(window));
  }

  private RuntimeException cannotRetire(StoredWindow window) {
    return stored
        .resumption()
        .refusal(
            ("The window with PARTITION BY %s and ORDER BY %s has lost its last call, but rows may still wait in it, and its"
                    + " keys are not columns of the query. Keep one of its calls.")
                .formatted(window.specification().get(0), window.specification().get(1)));
  }
}
