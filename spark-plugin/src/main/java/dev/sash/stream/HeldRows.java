package dev.sash.stream;

import dev.sash.catalyst.expression.Orderings;
import dev.sash.catalyst.state.StoredPages;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The rows of one key that wait for the watermark, given back in order.
 *
 * <p>A few are stored with the key, at no extra trip to the store. More go to pages of sorted rows,
 * which are read when their first row is due. So a busy key neither fills the heap nor rewrites its
 * backlog in each micro-batch.
 */
public final class HeldRows {
  private record Page(long id, long firstTime) {}

  private static final int PAGE_ROWS = 128;

  /** New rows are paged out in sorted runs of this many. The merge holds a page of each run. */
  private static final int RUN_ROWS = 512 * PAGE_ROWS;

  private final StoredPages store;
  private final PriorityQueue<InternalRow> rows;
  private final PriorityQueue<Page> pages =
      new PriorityQueue<>(Comparator.comparingLong(Page::firstTime));
  private long nextPageId;

  /** A row starts with its time. Rows of equal time are ordered by their other values. */
  public HeldRows(StructType row, StoredPages store) {
    this(Orderings.of(row, 0), store);
  }

  /** The order must start with the time. */
  public HeldRows(Comparator<InternalRow> order, StoredPages store) {
    this.store = store;
    this.rows = new PriorityQueue<>(order);
  }

  /** The variable for the constructor's store. */
  public static StateVariable pageVariable(StructType row) {
    StructType page = new StructType().add("rows", DataTypes.createArrayType(row));
    return new StateVariable("held_rows", 1, page.asNullable());
  }

  /** Appends the two fields of a key's own row that {@link #save} fills. */
  public static StructType addFields(StructType key, StructType row) {
    StructType page =
        new StructType().add("id", DataTypes.LongType).add("first_time", DataTypes.TimestampType);
    return key.add("pages", DataTypes.createArrayType(page))
        .add("held_rows", DataTypes.createArrayType(row));
  }

  /** Forgets the key, to start on another. */
  public void clear() {
    rows.clear();
    pages.clear();
    nextPageId = 0;
  }

  public void add(InternalRow row) {
    rows.add(row);
    if (rows.size() >= RUN_ROWS) {
      pageOut();
    }
  }

  public void restore(InternalRow key, int ordinal) {
    for (InternalRow page : StoredRows.in(key, ordinal)) {
      pages.add(new Page(page.getLong(0), page.getLong(1)));
      nextPageId = Math.max(nextPageId, page.getLong(0) + 1);
    }
    StoredRows.in(key, ordinal + 1).forEach(this::add);
  }

  /** The time of the earliest row, or {@link KeyAlarm#NEVER}. */
  public long nextTime() {
    long inMemory = rows.isEmpty() ? KeyAlarm.NEVER : rows.element().getLong(0);
    return pages.isEmpty() ? inMemory : Math.min(inMemory, pages.element().firstTime());
  }

  public InternalRow removeNext() {
    long time = nextTime();
    while (!pages.isEmpty() && pages.element().firstTime() == time) {
      long id = pages.remove().id();
      rows.addAll(StoredRows.in(store.get(id), 0));
      store.remove(id);
    }
    return rows.remove();
  }

  /** Writes a few rows to the key's own row, from this ordinal on, and any more to pages. */
  public void save(InternalRow key, int ordinal) {
    if (rows.size() > PAGE_ROWS) {
      pageOut();
    }
    key.update(
        ordinal, StoredRows.array(pages, page -> StoredRows.row(page.id(), page.firstTime())));
    key.update(ordinal + 1, StoredRows.array(rows, row -> row));
  }

  private void pageOut() {
    while (!rows.isEmpty()) {
      Page page = new Page(nextPageId++, rows.element().getLong(0));
      Object[] content = new Object[Math.min(PAGE_ROWS, rows.size())];
      Arrays.setAll(content, index -> rows.remove());
      store.put(page.id(), StoredRows.row(new GenericArrayData(content)));
      pages.add(page);
    }
  }
}
