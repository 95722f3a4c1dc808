package dev.sash.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One suite's figures and targets, printed as they come and written as Markdown at the end. A
 * figure is NaN where a job was skipped, and is then left out.
 */
final class Report {
  /** By unit, then row, then column. */
  private final Map<String, Map<String, Map<String, Double>>> tables = new LinkedHashMap<>();

  private final List<String> targets = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private boolean failed;

  void time(String workload, String engine, double milliseconds) {
    figure("Milliseconds", workload, engine, milliseconds);
  }

  void figure(String unit, String row, String column, double value) {
    if (!Double.isNaN(value)) {
      tables
          .computeIfAbsent(unit, name -> new LinkedHashMap<>())
          .computeIfAbsent(row, name -> new LinkedHashMap<>())
          .put(column, value);
      System.out.printf("%-24s %-20s %8s  %s%n", row, column, cell(value), unit);
    }
  }

  void atLeast(String label, double ratio, double target) {
    target(label, ratio, "≥ " + target, ratio >= target);
  }

  void atMost(String label, double ratio, double target) {
    target(label, ratio, "≤ " + target, ratio <= target);
  }

  void note(String text) {
    notes.add(text);
    System.out.println(text);
  }

  /** A wrong answer or plan. The other jobs go on, and the run fails at its end. */
  void fail(String text) {
    failed = true;
    note("FAILED " + text);
  }

  boolean failed() {
    return failed;
  }

  private void target(String label, double ratio, String target, boolean met) {
    if (!Double.isNaN(ratio)) {
      String verdict = met ? "met" : "**missed**";
      String row =
          String.format(Locale.ROOT, "| %s | %.2f | %s | %s |", label, ratio, target, verdict);
      targets.add(row);
      System.out.println(row.replace("≥", ">=").replace("≤", "<="));
    }
  }

  void appendTo(Path file, String title) throws IOException {
    if (tables.isEmpty() && notes.isEmpty()) {
      return;
    }
    List<String> lines = new ArrayList<>(List.of("### " + title, ""));
    tables.forEach((unit, rows) -> lines.addAll(table(unit, rows)));
    if (!targets.isEmpty()) {
      lines.addAll(List.of("| Ratio | Measured | Target | |", "|---|--:|--:|---|"));
      lines.addAll(targets);
      lines.add("");
    }
    notes.forEach(note -> lines.addAll(List.of(note, "")));
    Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static List<String> table(String unit, Map<String, Map<String, Double>> rows) {
    List<String> columns =
        rows.values().stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    List<String> lines = new ArrayList<>();
    lines.add("| " + unit + " | " + String.join(" | ", columns) + " |");
    lines.add("|---|" + "--:|".repeat(columns.size()));
    rows.forEach(
        (name, row) -> {
          List<String> cells = columns.stream().map(column -> cell(row.get(column))).toList();
          lines.add("| " + name + " | " + String.join(" | ", cells) + " |");
        });
    lines.add("");
    return lines;
  }

  private static String cell(@Nullable Double value) {
    return value == null ? "" : String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
  }
}
