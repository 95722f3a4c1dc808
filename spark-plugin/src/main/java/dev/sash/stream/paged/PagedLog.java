package dev.sash.stream.paged;

import dev.sash.stream.RowSizes;
import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Rows by position, added at one end and released at the other. The newest few are stored with the
 * key. The others lie in pages that are written once, and read only when a row is asked for.
 *
 * <p>A block of 64 rows is one page, numbered by its first row. If the rows are large, each is a
 * page of its own instead, and only such a block can be paged in part. So a block's first page
 * tells which kind it is.
 */
public final class PagedLog implements Cell {
  private record Page(List<InternalRow> rows, long bytes) {}

  private static final int PAGE_ROWS = 64;
  private static final long PAGE_BYTES = 256 << 10;
  private static final long MOST_BYTES_UNPAGED = 1 << 20;
  private static final long MOST_BYTES_CACHED = 4 << 20;

  /** Enough for the ends of a few frames, however large their rows. */
  private static final int FEWEST_PAGES_CACHED = 8;

  private final StructType row;
  private final Pager pages;
  private final long firstPageId;

  /** By position, with the least recently used first. */
  private final Map<Long, Page> cache = new LinkedHashMap<>(16, 0.75f, true);

  private long bytesCached;

  /** Pages cover these positions. The first starts a block. */
  private long pagedFrom;

  private long pagedTo;

  /** The rows from {@code pagedTo} on are those of this list after the released ones. */
  private List<InternalRow> newest = new ArrayList<>();

  private int released;
  private long bytesUnpaged;

  /** Logs can share a pager if their first page numbers lie far enough apart. */
  public PagedLog(StructType row, Pager pages, long firstPageId) {
    this.row = row;
    this.pages = pages;
    this.firstPageId = firstPageId;
  }

  /** The position of the first row that it still has. */
  public long start() {
    return pagedFrom;
  }

  /** The position of the next row. */
  public long end() {
    return pagedTo + newest.size() - released;
  }

  public void add(InternalRow added) {
    newest.add(added);
    bytesUnpaged += RowSizes.of(added);
    if (bytesUnpaged >= MOST_BYTES_UNPAGED) {
      pageOut();
    }
  }

  public InternalRow get(long position) {
    if (position >= pagedTo) {
      return newest.get(released + (int) (position - pagedTo));
    }
    int index = (int) ((position - pagedFrom) % PAGE_ROWS);
    List<InternalRow> first = page(position - index);
    return first.size() == PAGE_ROWS ? first.get(index) : page(position).get(0);
  }

  private List<InternalRow> page(long position) {
    Page page = cache.get(position);
    if (page == null) {
      while (bytesCached > MOST_BYTES_CACHED && cache.size() >= FEWEST_PAGES_CACHED) {
        forget(cache.keySet().iterator().next());
      }
      List<InternalRow> rows = pages.read(firstPageId + position);
      page = new Page(rows, RowSizes.ofAll(rows));
      cache.put(position, page);
      bytesCached += page.bytes();
    }
    return page.rows();
  }

  private void forget(long position) {
    Page page = cache.remove(position);
    bytesCached -= page == null ? 0 : page.bytes();
  }

  /** A position past the end becomes the end. */
  public void releaseBefore(long position) {
    while (pagedFrom < pagedTo && Math.min(pagedFrom + PAGE_ROWS, pagedTo) <= position) {
      long blockEnd = Math.min(pagedFrom + PAGE_ROWS, pagedTo);
      for (int step = page(pagedFrom).size(); pagedFrom < blockEnd; pagedFrom += step) {
        pages.remove(firstPageId + pagedFrom);
        forget(pagedFrom);
      }
    }
    if (position > pagedTo) {
      released = (int) Math.min(newest.size(), released + position - pagedTo);
      pagedFrom = position;
      pagedTo = position;
      if (released >= PAGE_ROWS && 2 * released >= newest.size()) {
        compact();
      }
    }
  }

  @Override
  public DataType type() {
    return new StructType()
        .add("paged_from", DataTypes.LongType)
        .add("paged_to", DataTypes.LongType)
        .add("newest", DataTypes.createArrayType(row));
  }

  @Override
  public void load(@Nullable Object stored) {
    InternalRow log = (InternalRow) stored;
    pagedFrom = log == null ? 0 : log.getLong(0);
    pagedTo = log == null ? 0 : log.getLong(1);
    newest = log == null ? new ArrayList<>() : StoredRows.in(log, 2);
    released = 0;
    bytesUnpaged = RowSizes.ofAll(newest);
    cache.clear();
    bytesCached = 0;
  }

  @Override
  public InternalRow save() {
    pageOut();
    return StoredRows.row(pagedFrom, pagedTo, new GenericArrayData(newest.toArray()));
  }

  @Override
  public void erase() {
    releaseBefore(end());
    load(null);
  }

  private void pageOut() {
    while (released < newest.size()) {
      int room = PAGE_ROWS - (int) ((pagedTo - pagedFrom) % PAGE_ROWS);
      List<InternalRow> rows = newest.subList(released, Math.min(newest.size(), released + room));
      boolean large = RowSizes.ofAll(rows) > PAGE_BYTES;
      if (rows.size() < room && !large) {
        break;
      }
      int step = large || room < PAGE_ROWS ? 1 : PAGE_ROWS;
      for (int index = 0; index < rows.size(); index += step) {
        pages.write(firstPageId + pagedTo + index, rows.subList(index, index + step));
      }
      pagedTo += rows.size();
      released += rows.size();
    }
    compact();
  }

  private void compact() {
    List<InternalRow> gone = newest.subList(0, released);
    bytesUnpaged -= RowSizes.ofAll(gone);
    gone.clear();
    released = 0;
  }
}
