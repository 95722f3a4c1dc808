package dev.sash.time.call;

import dev.sash.catalyst.Scala;
import dev.sash.grid.FixedGrid;
import dev.sash.grid.Grid;
import dev.sash.time.column.OverlappingWindows;
import dev.sash.time.column.TumblingWindow;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.jspecify.annotations.Nullable;

/**
 * A grid with the call that defined it. It travels as a tag, since two spellings of one grid must
 * stay one expression.
 *
 * @param parts what places the boundaries, by parameter. A stream's checkpoint keeps these texts.
 *     It is empty for the fixed windows that Spark has too.
 * @param followsFlag whether Spark accepts the call, which is then Sash's only if the flag is on
 * @param inEpochMode for a call that only its date puts in calendar mode, what the first two
 *     releases made of it
 */
public record DefinedGrid(
    String function,
    Grid grid,
    Map<String, String> parts,
    boolean followsFlag,
    @Nullable Former former,
    @Nullable DefinedGrid inEpochMode)
    implements Serializable {
  private static final TreeNodeTag<DefinedGrid> TAG = new TreeNodeTag<>("sash.definedGrid");

  /** The windows that release c498a6e gave the call, and the origin that gives them today. */
  public record Former(Grid grid, LocalDateTime origin) implements Serializable {}

  static DefinedGrid of(String function, Grid grid) {
    return new DefinedGrid(function, grid, Map.of(), false, null, null);
  }

  public static DefinedGrid ofEpoch(FixedGrid grid, boolean followsFlag) {
    return new DefinedGrid("window", grid, Map.of(), followsFlag, null, null);
  }

  /** That of an expression which computes a call's windows. */
  public static Optional<DefinedGrid> on(Expression expression) {
    return expression instanceof TumblingWindow || expression instanceof OverlappingWindows
        ? Scala.optional(expression.getTagValue(TAG))
        : Optional.empty();
  }

  DefinedGrid with(String part, Object value) {
    Map<String, String> more = new LinkedHashMap<>(parts);
    more.put(part, value.toString());
    return new DefinedGrid(function, grid, more, followsFlag, former, inEpochMode);
  }

  DefinedGrid formerly(Grid formerGrid, LocalDateTime origin) {
    return new DefinedGrid(
        function, grid, parts, followsFlag, new Former(formerGrid, origin), inEpochMode);
  }

  DefinedGrid formerlyInEpochMode(DefinedGrid call) {
    return new DefinedGrid(function, grid, parts, followsFlag, null, call);
  }

  Expression mark(Expression window) {
    window.setTagValue(TAG, this);
    return window;
  }
}
