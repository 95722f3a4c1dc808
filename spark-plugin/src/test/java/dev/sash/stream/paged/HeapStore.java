package dev.sash.stream.paged;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.RowEncoding;
import dev.sash.catalyst.state.StoredPages;
import dev.sash.catalyst.state.StoredValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;

/** One key's pages of one variable. They are copied, so only what was written comes back. */
final class HeapStore implements KeyStore, StoredPages {
  final Map<Long, InternalRow> pages = new HashMap<>();
  int reads;
  int writes;

  /** As between two micro-batches, in which the cells serve a key without state. */
  static void saveAndLoad(KeyState state) {
    InternalRow stored = state.save(0).copy();
    state.load(null);
    state.load(stored);
  }

  @Override
  public InternalRow get(long number) {
    reads++;
    assertThat(pages.get(number)).as("page %d", number).isNotNull();
    return pages.get(number).copy();
  }

  @Override
  public void put(long number, InternalRow row) {
    writes++;
    pages.put(number, row.copy());
  }

  @Override
  public void remove(long number) {
    pages.remove(number);
  }

  @Override
  public List<Long> numbers() {
    return List.copyOf(pages.keySet());
  }

  @Override
  public void clear() {
    pages.clear();
  }

  @Override
  public StoredPages pages(String name, RowEncoding encoding) {
    return this;
  }

  @Override
  public StoredValue value(String name, RowEncoding encoding) {
    throw new AssertionError("A cell has only pages.");
  }

  @Override
  public void registerTimer(long millis) {
    throw new AssertionError("A cell has only pages.");
  }

  @Override
  public void deleteTimer(long millis) {
    throw new AssertionError("A cell has only pages.");
  }
}
