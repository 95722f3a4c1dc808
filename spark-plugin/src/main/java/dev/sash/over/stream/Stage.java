package dev.sash.over.stream;

import java.util.Optional;
import org.apache.spark.unsafe.types.CalendarInterval;

/** One operator of a chain, and the stored window that it continues. */
record Stage(StreamWindow window, Optional<StoredWindow> stored) {
  /** It is part of the stream's watermark, which cannot step back. So it stays as it began. */
  long headStart(Readers readers) {
    long needed = window.headStart(readers);
    if (stored.isPresent() && needed > stored.get().headStart()) {
      throw stored
          .get()
          .resumption()
          .refusal(
              ("The rows of the window with PARTITION BY %s would wait for up to %s, but the stateful operator after it"
                      + " allows for only %s. Look less far ahead, or shorten the idle key timeout.")
                  .formatted(
                      window.specification().get(0),
                      new CalendarInterval(0, 0, needed),
                      new CalendarInterval(0, 0, stored.get().headStart())));
    }
    return stored.map(StoredWindow::headStart).orElse(needed);
  }
}
