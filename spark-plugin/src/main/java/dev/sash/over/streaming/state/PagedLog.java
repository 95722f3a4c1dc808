package dev.sash.over.streaming.state;

import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.HashMap;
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
 */
public final class PagedLog implements Cell {
  private static final int PAGE_ROWS = 64;
  private static final int MOST_ROWS_UNPAGED = 64 * PAGE_ROWS;
  private static final int MOST_PAGES_CACHED = 256;

  private final StructType row;
  private final Pager pages;
  private final long firstPageId;
  private final Map<Long, List<InternalRow>> cache = new HashMap<>();

  /** Whole pages cover these positions, and a page is numbered by its first. */
  private long pagedFrom;

  private long pagedTo;

  /** The rows from {@code pagedTo} on are those of this list after the released ones. */
  private List<InternalRow> newest = new ArrayList<>();

  private int released;

  /** Logs can share a pager if their first page numbers lie far enough apart. */
  public PagedLog(StructType row, Pager pages, long firstPageId) {
    this.row = row;
    this.pages = pages;
    this.firstPageId = firstPageId;
  }

  /** The position of the next row. */
  public long end() {
    return pagedTo + newest.size() - released;
  }

  public void add(InternalRow added) {
    newest.add(added);
    if (newest.size() - released >= MOST_ROWS_UNPAGED) {
      pageOut();
    }
  }

  public InternalRow get(long position) {
    if (position >= pagedTo) {
      return newest.get(released + (int) (position - pagedTo));
    }
    int index = (int) ((position - pagedFrom) % PAGE_ROWS);
    long id = firstPageId + position - index;
    List<InternalRow> page = cache.get(id);
    if (page == null) {
      if (cache.size() == MOST_PAGES_CACHED) {
        cache.clear();
      }
      page = pages.read(id);
      cache.put(id, page);
    }
    return page.get(index);
  }

  /** A position past the end becomes the end. */
  public void releaseBefore(long position) {
    for (; pagedFrom < pagedTo && pagedFrom + PAGE_ROWS <= position; pagedFrom += PAGE_ROWS) {
      pages.remove(firstPageId + pagedFrom);
      cache.remove(firstPageId + pagedFrom);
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
    cache.clear();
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
    for (; newest.size() - released >= PAGE_ROWS; released += PAGE_ROWS) {
      pages.write(firstPageId + pagedTo, newest.subList(released, released + PAGE_ROWS));
      pagedTo += PAGE_ROWS;
    }
    compact();
  }

  private void compact() {
    newest.subList(0, released).clear();
    released = 0;
  }
}
