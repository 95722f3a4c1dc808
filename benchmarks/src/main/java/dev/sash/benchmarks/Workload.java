package dev.sash.benchmarks;

import java.util.regex.Pattern;

/** A named query. {@code workloads.sql} explains its "check:" comments. */
record Workload(String name, String sql) {
  /** The text whose answer every engine must agree on. */
  String checkedSql() {
    return sql.replaceAll("/\\* check: (.*?) \\*/", "$1");
  }

  boolean reads(String relation) {
    return Pattern.compile("\\b" + relation + "\\b").matcher(sql).find();
  }

  Workload named(String newName) {
    return new Workload(newName, sql);
  }

  Workload replacing(String text, String replacement) {
    if (!sql.contains(text)) {
      throw new IllegalArgumentException(name + " has no " + text);
    }
    return new Workload(name, sql.replace(text, replacement));
  }

  /**
   * The same query on the view's rows in a Parquet file, as DuckDB needs them. No engine then knows
   * their order.
   */
  Workload fromFile(String view) {
    return replacing(view, view + "_file").named(name + "-parquet");
  }
}
