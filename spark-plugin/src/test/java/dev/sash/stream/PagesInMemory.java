package dev.sash.stream;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.state.StoredPages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;

/** A store that fails on a page which is missing, and counts the bytes in it. */
public final class PagesInMemory implements StoredPages {
  private final Map<Long, InternalRow> pages = new HashMap<>();
  private long bytes;
  private long largestPage;

  public long bytes() {
    return bytes;
  }

  public long largestPage() {
    return largestPage;
  }

  @Override
  public InternalRow get(long number) {
    return requireNonNull(pages.get(number));
  }

  @Override
  public void put(long number, InternalRow row) {
    bytes += RowSizes.of(row) - RowSizes.of(pages.put(number, row));
    largestPage = Math.max(largestPage, RowSizes.of(row));
  }

  @Override
  public void remove(long number) {
    bytes -= RowSizes.of(requireNonNull(pages.remove(number)));
  }

  @Override
  public List<Long> numbers() {
    return List.copyOf(pages.keySet());
  }

  @Override
  public void clear() {
    pages.clear();
    bytes = 0;
  }
}
