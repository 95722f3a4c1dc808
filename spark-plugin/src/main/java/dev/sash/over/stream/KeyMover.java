package dev.sash.over.stream;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.HeldRows;
import dev.sash.stream.KeyAlarm;
import dev.sash.stream.StoredRows;
import dev.sash.stream.paged.KeyState;
import dev.sash.stream.paged.PagedLog;
import dev.sash.stream.paged.Pager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Moves every key from the variables of an earlier layout to the current ones. Rows are converted.
 * What sums up a partition is copied, and what slides is built again from the rows when next
 * needed.
 */
final class KeyMover {
  private final Restart.Move move;
  private final KeyStore store;
  private final KeyState cells;
  private final HeldRows held;
  private final KeyPartition partition;
  private final StructType type;

  private final KeyState earlier;
  private final StructType earlierType;
  private final StoredValue earlierKeys;
  private final HeldRows earlierHeld;
  private final PagedLog earlierWaiting;
  private final PagedLog earlierFramed;
  private final List<Map.Entry<Pager, Pager>> pages = new ArrayList<>();

  /** Declares the earlier variables. The other arguments belong to the current layout. */
  KeyMover(
      Restart.Move move,
      KeyStore store,
      KeyState cells,
      HeldRows held,
      KeyPartition partition,
      StructType type) {
    this.move = move;
    this.store = store;
    this.cells = cells;
    this.held = held;
    this.partition = partition;
    this.type = type;
    StructType row = (StructType) DataType.fromJson(move.rowType());
    StructType framed = new StructType(Arrays.copyOf(row.fields(), move.framedFields()));
    earlier = new KeyState(store, move.hasCollections(), move.layout());
    earlierType = (StructType) DataType.fromJson(move.keyType());
    earlierKeys = earlier.variable(earlierType);
    earlierHeld =
        new HeldRows(Comparator.comparingLong(each -> each.getLong(0)), earlier.heldPages(row));
    earlierWaiting = earlier.log(KeyPartition.WAITING, row);
    earlierFramed = earlier.log(KeyPartition.FRAMED, framed);
    move.cells()
        .forEach(
            (cell, before) ->
                cells
                    .pagesOf(cell)
                    .ifPresent(to -> pages.add(Map.entry(earlier.pages(before, to.item()), to))));
  }

  void moveAll(StoredValue keys) {
    store
        .whole()
        .ifPresent(
            whole -> {
              whole.forEachKey(
                  earlier.storedName("keys"),
                  key -> keys.update(moved(key, requireNonNull(earlierKeys.get()))));
              // Pages have the name of their cell.
              Stream.concat(Stream.of("keys"), Arrays.stream(earlierType.fieldNames()))
                  .forEach(name -> whole.drop(earlier.storedName(name)));
            });
  }

  private InternalRow moved(InternalRow key, InternalRow stored) {
    long lastTime =
        Math.max(move.idleSince(), stored.getLong(earlierType.fieldIndex(KeyPartition.LAST_TIME)));
    long lastOfKey = lastTime;
    held.clear();
    earlierHeld.clear();
    earlierHeld.restore(stored, OverTask.HELD_ROWS);
    while (earlierHeld.nextTime() != KeyAlarm.NEVER) {
      lastOfKey = Math.max(lastOfKey, earlierHeld.nextTime());
      held.add(converted(move.fromWaiting(), earlierHeld.removeNext(), key));
    }

    long emitted = stored.getLong(earlierType.fieldIndex(KeyPartition.EMITTED));
    earlierWaiting.load(cell(stored, KeyPartition.WAITING));
    earlierFramed.load(cell(stored, KeyPartition.FRAMED));
    cells.load(null);
    partition.takeOver(
        earlierFramed.start(),
        emitted,
        earlierFramed.end(),
        position ->
            position < emitted
                ? converted(move.fromFramed(), earlierFramed.get(position), key)
                : converted(move.fromWaiting(), earlierWaiting.get(position), key),
        lastTime,
        lastOfKey);

    InternalRow row = cells.save(OverTask.FIRST_CELL);
    held.save(row, OverTask.HELD_ROWS);
    row.setLong(OverTask.WAKE_AT, stored.getLong(OverTask.WAKE_AT));
    move.cells()
        .forEach(
            (cell, before) -> row.update(type.fieldIndex(cell), kept(cell, cell(stored, before))));
    pages.forEach(pair -> pair.getKey().copyTo(pair.getValue()));
    return row;
  }

  private @Nullable Object cell(InternalRow stored, String name) {
    return StoredRows.field(stored, earlierType.fieldIndex(name));
  }

  private @Nullable Object kept(String cell, @Nullable Object value) {
    List<Integer> fields = move.buffers().get(cell);
    return fields != null && value instanceof InternalRow buffer
        ? StoredRows.row(fields.stream().map(field -> StoredRows.field(buffer, field)).toArray())
        : value;
  }

  private static InternalRow converted(List<Expression> fields, InternalRow row, InternalRow key) {
    InternalRow both = new JoinedRow(row, key);
    return StoredRows.row(
        fields.stream().map(field -> InternalRow.copyValue(field.eval(both))).toArray());
  }
}
