package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import dev.sash.time.column.WindowRow;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Counts the distinct values of each window without visiting a value's windows. The slices of a
 * value come together and in time order. Each adds one to the run of windows that the value has not
 * reached yet, which is two steps in an array of the differences between neighbouring windows.
 */
final class CountsOfValues extends AbstractIterator<InternalRow> {
  private final TaskContext task = TaskContext.get();
  private final Iterator<InternalRow> rows;
  private final WindowsOfSlices.Metrics metrics;
  private final Function<InternalRow, Grid> gridOfSeries;
  private final UnsafeProjection seriesOf;
  private final UnsafeProjection valueOf;
  private final UnsafeProjection output;
  private final Predicate<InternalRow> wanted;
  private final int startColumn;
  private final int windowsPerBlock;

  /** A null is not counted, but makes its windows exist. */
  private final long[] valueSteps;

  private final long[] nullSteps;
  private final WindowRow bounds = new WindowRow();
  private final JoinedRow group = new JoinedRow();
  private final JoinedRow row = new JoinedRow();
  private final InternalRow count =
      new SpecificInternalRow(Scala.<DataType>seqOf(DataTypes.LongType));

  private @Nullable InternalRow next;
  private UnsafeRow series = new UnsafeRow(0);
  private Grid grid;
  private long firstOfBlock;
  private int place;
  private int lastStep = -1;
  private long values;
  private long nulls;
  private boolean found;

  CountsOfValues(
      Combination combination,
      Seq<Attribute> columns,
      Iterator<InternalRow> rows,
      WindowsOfSlices.Metrics metrics) {
    this.rows = rows;
    this.metrics = metrics;
    this.grid = combination.grids().model();
    this.gridOfSeries = combination.gridOfSeries();
    this.seriesOf = SortedSlices.projection(combination.series(), columns);
    this.valueOf = SortedSlices.projection(combination.counted(), columns);
    this.output = combination.outputOfWindow();
    this.wanted = combination.wantedWindow();
    this.startColumn = combination.sliceColumn(columns);
    this.windowsPerBlock = Math.toIntExact(SliceBlocks.windowsPerBlock(grid));
    this.valueSteps = new long[windowsPerBlock + 1];
    this.nullSteps = new long[windowsPerBlock + 1];
    this.next = rows.hasNext() ? rows.next() : null;
  }

  @Override
  public boolean hasNext() {
    while (!found) {
      if (place <= lastStep) {
        values += valueSteps[place];
        nulls += nullSteps[place];
        valueSteps[place] = 0;
        nullSteps[place] = 0;
        long window = firstOfBlock + place++;
        found =
            values + nulls > 0
                && !grid.repeats(window)
                && wanted.test(group.apply(series, bounds.of(grid, window)));
      } else if (next == null) {
        return false;
      } else {
        readSeries(next);
      }
    }
    return true;
  }

  private void readSeries(InternalRow first) {
    series = seriesOf.apply(first).copy();
    grid = gridOfSeries.apply(series);
    firstOfBlock = series.getLong(0) * windowsPerBlock;
    place = windowsPerBlock;
    lastStep = -1;
    UnsafeRow value = null;
    int reached = 0;
    InternalRow slice = first;
    do {
      UnsafeRow own = valueOf.apply(slice);
      if (!own.equals(value)) {
        value = own.copy();
        reached = 0;
      }
      long start = slice.getLong(startColumn);
      int from = (int) Math.max(reached, grid.first(start) - firstOfBlock);
      reached = (int) Math.min(windowsPerBlock, grid.last(start) - firstOfBlock + 1);
      long[] steps = own.anyNull() ? nullSteps : valueSteps;
      steps[from]++;
      steps[reached]--;
      place = Math.min(place, from);
      lastStep = Math.max(lastStep, reached);
      metrics.slices().add(1);
      slice = rows.hasNext() ? rows.next() : null;
    } while (slice != null && seriesOf.apply(slice).equals(series));
    next = slice;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    task.killTaskIfInterrupted();
    found = false;
    metrics.windows().add(1);
    count.setLong(0, values);
    return output.apply(row.apply(group, count));
  }
}
