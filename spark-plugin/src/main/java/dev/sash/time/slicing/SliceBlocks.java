package dev.sash.time.slicing;

import dev.sash.grid.Grid;
import dev.sash.time.column.Grids;
import dev.sash.time.column.TimeGenerator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Generates the blocks that need a slice: one, or two near a block's edge. A block is a run of
 * windows that one task computes, so a query with few keys, or none, still spreads over a cluster.
 */
public final class SliceBlocks extends TimeGenerator {
  static final DataType TYPE = DataTypes.LongType;

  /** At most one slice in this many is shuffled twice. */
  private static final long OVERLAPS_PER_BLOCK = 16;

  private final long windowsPerBlock;

  public SliceBlocks(Expression slice, Grids grids) {
    super(slice, grids);
    this.windowsPerBlock = windowsPerBlock(grids.model());
  }

  static long windowsPerBlock(Grid grid) {
    return OVERLAPS_PER_BLOCK * grid.overlap();
  }

  @Override
  protected Iterator<InternalRow> rows(Grid grid, long firstWindow, long lastWindow) {
    long lastBlock = Math.floorDiv(lastWindow, windowsPerBlock);
    return new AbstractIterator<>() {
      private long block = Math.floorDiv(firstWindow, windowsPerBlock);

      @Override
      public boolean hasNext() {
        return block <= lastBlock;
      }

      @Override
      public InternalRow next() {
        return new GenericInternalRow(new Object[] {block++});
      }
    };
  }

  @Override
  public StructType elementSchema() {
    return new StructType().add("block", TYPE, false);
  }

  @Override
  public Expression with(Expression slice, Grids newGrids) {
    return new SliceBlocks(slice, newGrids);
  }

  @Override
  public String prettyName() {
    return "sash_blocks";
  }
}
