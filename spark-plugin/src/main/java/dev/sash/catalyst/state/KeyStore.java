package dev.sash.catalyst.state;

/** Variables and timers, which always act on the key that is being processed. */
public interface KeyStore {
  StoredValue value(String name, RowEncoding encoding);

  StoredPages pages(String name, RowEncoding encoding);

  void registerTimer(long millis);

  void deleteTimer(long millis);
}
