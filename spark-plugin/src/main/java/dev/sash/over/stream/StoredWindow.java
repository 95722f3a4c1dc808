package dev.sash.over.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.Resumption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One window of a checkpoint's manifest.
 *
 * @param index its place among the manifest's windows
 * @param committed the layouts that a micro-batch has committed in, of which the state has the last
 */
record StoredWindow(Resumption resumption, int index, List<StateLayout> committed) {
  static final String PARTITION_BY = "PARTITION BY";
  static final String ORDER_BY = "ORDER BY";
  static final String KEY = "key";

  /** The highest number that a layout has had, if not 1. Spark remembers each variable's type. */
  private static final String LAST_NUMBER = "last layout";

  /** Enough for a checkpoint whose last micro-batches its user has taken back. */
  private static final int MOST_LAYOUTS = 8;

  static StoredWindow of(Resumption resumption, int index) {
    List<StateLayout> layouts = new ArrayList<>();
    for (JsonNode stored : resumption.calls().get(index).layouts()) {
      try {
        layouts.add(StateLayout.fromJson(stored));
      } catch (JsonProcessingException damage) {
        throw resumption.refusal(
            "Sash cannot read its sash/over-windows.json: it is damaged (%s)."
                .formatted(damage.getOriginalMessage()));
      }
    }
    List<StateLayout> committed =
        layouts.stream().filter(layout -> layout.firstBatch() < resumption.nextBatch()).toList();
    StoredWindow window = new StoredWindow(resumption, index, committed);
    if (committed.isEmpty() && !window.predatesLayouts()) {
      throw resumption.refusal(
          "Its sash/over-windows.json does not say how the state of micro-batch %d lies."
              .formatted(resumption.nextBatch() - 1));
    }
    return window;
  }

  ManifestEntry entry() {
    return resumption.calls().get(index);
  }

  /** Whether a release that recorded no layouts began it. Its entry keeps that release's parts. */
  boolean predatesLayouts() {
    return entry().meaning().containsKey(EarlyLayout.CALLS);
  }

  Optional<StateLayout> layout() {
    return committed.isEmpty()
        ? Optional.empty()
        : Optional.of(committed.get(committed.size() - 1));
  }

  long headStart() {
    return layout().map(StateLayout::headStart).orElseGet(() -> EarlyLayout.headStart(entry()));
  }

  /** Its keys and its order. */
  List<String> specification() {
    return List.of(entry().valueOf(PARTITION_BY), entry().valueOf(ORDER_BY));
  }

  int nextNumber() {
    return Integer.parseInt(entry().meaning().getOrDefault(LAST_NUMBER, "1")) + 1;
  }

  /** Its entry from now on, with these layouts after those that have committed. */
  ManifestEntry followedBy(String calls, List<StateLayout> more) {
    List<StateLayout> layouts = Stream.concat(committed.stream(), more.stream()).toList();
    Map<String, String> meaning = new LinkedHashMap<>(entry().meaning());
    int number = layouts.get(layouts.size() - 1).number();
    if (number >= nextNumber()) {
      meaning.put(LAST_NUMBER, String.valueOf(number));
    }
    return new ManifestEntry(
        calls,
        meaning,
        layouts.stream()
            .skip(Math.max(0, layouts.size() - MOST_LAYOUTS))
            .map(StateLayout::toJson)
            .toList());
  }
}
