package dev.sash.benchmarks;

import java.util.List;

/** Sliding MIN against the width of its frame, drawn as a chart beside the report. */
final class WidthSuite implements Suite {
  private static final List<Integer> WIDTHS = List.of(3, 11, 101, 1001, 10_001, 100_001);
  private static final int WIDEST_NAIVE = 1001;
  private static final String TABLE = "sorted_256k_file";

  @Override
  public String name() {
    return "width";
  }

  @Override
  public void run(Bench bench) {
    Chart chart =
        new Chart(
            "Sliding MIN over 262,144 rows of Parquet", "frame width in rows", "milliseconds");
    for (int width : WIDTHS) {
      Workload workload = new Workload("width-" + width, Workloads.centred("min(v)", width, TABLE));
      if (width <= WIDEST_NAIVE) {
        chart.add("Spark, naive", width, bench.time(workload, Engine.SPARK));
      }
      chart.add("Spark, segment tree", width, bench.time(workload, Engine.SEGMENT_TREE));
      chart.add("DuckDB", width, bench.time(DuckDb.job(bench, workload)));
      chart.add("Sash", width, bench.time(workload, Engine.SASH));
    }
    chart.write(bench.options().report.resolveSibling("width.svg"));
  }
}
