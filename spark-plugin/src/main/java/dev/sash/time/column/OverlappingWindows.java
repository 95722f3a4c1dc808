package dev.sash.time.column;

import dev.sash.grid.Grid;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Generates the windows that hold a time, the latest first as in Spark. Unlike Spark's list of
 * projections, its size does not depend on how many there are.
 */
public final class OverlappingWindows extends TimeGenerator {

  public OverlappingWindows(Expression time, Grids grids) {
    super(time, grids);
  }

  @Override
  protected Iterator<InternalRow> rows(Grid grid, long first, long last) {
    WindowRow row = new WindowRow();
    return new AbstractIterator<>() {
      private long window = last;

      @Override
      public boolean hasNext() {
        return window >= first;
      }

      @Override
      public InternalRow next() {
        while (window > first && grid.repeats(window)) {
          window--;
        }
        return row.of(grid, window--);
      }
    };
  }

  @Override
  public StructType elementSchema() {
    return new StructType().add("window", windowType());
  }

  @Override
  public Expression with(Expression newTime, Grids newGrids) {
    return new OverlappingWindows(newTime, newGrids);
  }

  @Override
  public String prettyName() {
    return "sash_windows";
  }
}
