package dev.sash.catalyst.state;

import java.util.Optional;

/** Variables and timers, which always act on the key that is being processed. */
public interface KeyStore {
  StoredValue value(String name, RowEncoding encoding);

  StoredPages pages(String name, RowEncoding encoding);

  void registerTimer(long millis);

  void deleteTimer(long millis);

  /** Empty on the driver, which only learns the schemas. */
  default Optional<WholeStore> whole() {
    return Optional.empty();
  }
}
