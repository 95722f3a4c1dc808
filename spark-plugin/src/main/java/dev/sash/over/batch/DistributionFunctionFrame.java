package dev.sash.over.batch;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.over.call.Call;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * NTILE, PERCENT_RANK and CUME_DIST, which need the partition's size. Their frame is the whole
 * partition, and each finds a run of rows with one value at a time.
 */
final class DistributionFunctionFrame extends FunctionFrame {
  /** Null for NTILE. */
  private final @Nullable Peers peers;

  private final boolean cumulative;
  private final long tiles;

  /** For a part of a partition: the rows before it, and all. Otherwise zero. */
  private final long rowsBefore;

  private final long allRows;
  private long runEnd;
  private int tile;
  private double fraction;

  DistributionFunctionFrame(Call call, FrameContext context) {
    super(context);
    cumulative = call.kind() == Kind.CUME_DIST;
    rowsBefore = call.carry().map(carry -> carry.getLong(0)).orElse(0L);
    allRows = call.carry().map(carry -> carry.getLong(1)).orElse(0L);
    if (call.function() instanceof NTile function) {
      tiles = (Integer) function.buckets().eval(InternalRow.empty());
      peers = null;
    } else {
      List<SortOrder> order = Scala.list(call.window().windowSpec().orderSpec());
      tiles = 0;
      peers =
          new Peers(
              cumulative ? order.stream().map(SortOrder::child).toList() : call.arguments(),
              context);
    }
  }

  @Override
  public void evaluate(long first, int count) {
    if (peers == null) {
      for (index = 0; index < count; index++) {
        if (first + index == runEnd) {
          nextTile(starts[index], ends[index]);
        }
        results.at(index).setInt(field, tile);
      }
      return;
    }
    for (index = 0; index < count; index++) {
      if (first + index == runEnd) {
        nextPeers(peers, starts[index], ends[index]);
      }
      results.at(index).setDouble(field, fraction);
    }
  }

  @Override
  public long firstNeeded() {
    return runEnd - 1;
  }

  /** The first tiles get a row each of the remainder. */
  private void nextTile(long start, long end) {
    long size = Math.max(allRows, end - start);
    long row = rowsBefore + runEnd - start;
    long each = size / tiles;
    long larger = size % tiles;
    tile = (int) (row < larger * (each + 1) ? row / (each + 1) : (row - larger) / each) + 1;
    runEnd += tile * each + Math.min(tile, larger) - row;
  }

  private void nextPeers(Peers order, long start, long end) {
    long size = Math.max(allRows, end - start);
    long before = rowsBefore + runEnd - start;
    long position = runEnd + 1;
    while (position < end && !order.startsGroup(position)) {
      position++;
    }
    runEnd = position;
    fraction =
        cumulative
            ? (double) (rowsBefore + position - start) / size
            : (double) before / Math.max(1, size - 1);
  }
}
