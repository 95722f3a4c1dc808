package dev.sash.benchmarks;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Each workload's times on Spark, DuckDB and Sash and its copy's, scaled to the longest. */
final class BarChart {
  private static final int LEFT = 230;
  private static final int LENGTH = 380;
  private static final int TOP = 42;
  private static final int BAR = 13;
  private static final int GROUP = 4 * BAR + 10;
  private static final List<String> ENGINES = List.of("Spark", "Sash", "copy", "DuckDB");
  private static final List<String> COLOURS = List.of("#d55e00", "#0072b2", "#777777", "#009e73");

  private final Map<String, List<Double>> times = new LinkedHashMap<>();

  void add(String workload, double spark, double sash, double copy, double duckDb) {
    times.put(workload, List.of(spark, sash, copy, duckDb));
  }

  /** Writes nothing if a job was skipped. */
  void write(String title, Path file) {
    if (times.values().stream().flatMap(List::stream).anyMatch(time -> time.isNaN())) {
      return;
    }
    Svg svg = new Svg(TOP + GROUP * times.size(), title);
    int top = TOP;
    for (Map.Entry<String, List<Double>> group : times.entrySet()) {
      svg.text(LEFT - 8, top + 2 * BAR + 3, "text-anchor='end'", group.getKey());
      for (int engine = 0; engine < ENGINES.size(); engine++) {
        double time = group.getValue().get(engine);
        int length = (int) (LENGTH * time / Collections.max(group.getValue()));
        int y = top + engine * BAR;
        String fill = "fill='" + COLOURS.get(engine) + "'";
        svg.add(
            "<rect x='%s' y='%s' width='%s' height='%s' %s/>"
                .formatted(LEFT, y, length, BAR - 2, fill));
        svg.text(
            LEFT + length + 6,
            y + BAR - 3,
            fill + " font-size='12'",
            String.format(Locale.ROOT, "%s %,.0f", ENGINES.get(engine), time));
      }
      top += GROUP;
    }
    svg.write(file);
  }
}
