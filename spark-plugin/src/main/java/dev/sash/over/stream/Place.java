package dev.sash.over.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a call's cells lie in a key's row. An empty name stands for one that is not known.
 *
 * @param frame what the names of its frame's cells start with
 * @param function likewise for its function, which calls that share a buffer have in common
 * @param offset its first field in that buffer
 */
record Place(String frame, String function, int offset) {
  static final Place UNKNOWN = new Place("", "", 0);

  /** One for each call. They are part of the stored format. */
  static List<Place> of(List<OverProgram.Framed> calls) {
    Map<Extent, String> frames = new HashMap<>();
    Map<Object, String> functions = new HashMap<>();
    Map<String, Integer> widths = new HashMap<>();
    List<Place> places = new ArrayList<>();
    for (OverProgram.Framed each : calls) {
      StreamMethod method = each.call().method();
      Object group =
          method.sharesBuffers() && !each.call().distinct()
              ? List.of(each.extent(), method, each.warmUp())
              : each;
      frames.putIfAbsent(each.extent(), "frame" + frames.size());
      String function = functions.computeIfAbsent(group, absent -> "function" + functions.size());
      places.add(
          new Place(
              requireNonNull(frames.get(each.extent())),
              function,
              widths.getOrDefault(function, 0)));
      widths.merge(function, each.call().bufferTypes().size(), Integer::sum);
    }
    return places;
  }
}
