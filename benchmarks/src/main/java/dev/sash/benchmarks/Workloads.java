package dev.sash.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;

/** The views, tables and queries of {@code workloads.sql}. */
final class Workloads {
  private static final Map<String, String> VIEWS = read("view");
  private static final Map<String, String> TABLES = read("table");
  private static final Map<String, String> QUERIES = read("workload");

  private Workloads() {}

  static Map<String, String> views() {
    return VIEWS;
  }

  static Map<String, String> tables() {
    return TABLES;
  }

  static Workload get(String name) {
    return new Workload(name, Objects.requireNonNull(QUERIES.get(name), name));
  }

  /** The workload in DuckDB's spelling, under the same name. */
  static Workload forDuckDb(String name) {
    return new Workload(name, QUERIES.getOrDefault(name + ".duck", get(name).sql()));
  }

  /** A call over a frame of an odd number of rows, with the current one in the middle. */
  static String centred(String call, int width, String view) {
    return "SELECT %s OVER (ORDER BY id ROWS BETWEEN %s PRECEDING AND %2$s FOLLOWING) x FROM %s"
        .formatted(call, width / 2, view);
  }

  private static Map<String, String> read(String kind) {
    try {
      String text =
          IOUtils.resourceToString("workloads.sql", UTF_8, Workloads.class.getClassLoader());
      return Pattern.compile("-- " + kind + ": (\\S+)\\s+([^;]+);")
          .matcher(text)
          .results()
          .collect(Collectors.toUnmodifiableMap(each -> each.group(1), each -> each.group(2)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
