package dev.sash.benchmarks;

import static dev.sash.benchmarks.Engine.SASH;
import static dev.sash.benchmarks.Engine.SPARK;

/** The TPC-DS queries that have windows. Joins and aggregations are most of their work. */
final class TpcdsSuite implements Suite {
  /** No slower, with a twentieth for noise. */
  private static final double TARGET = 1.05;

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public void run(Bench bench) {
    for (Workload query : Tpcds.queries()) {
      Job sash = bench.job(query, SASH);
      Job spark = bench.job(query, SPARK);
      bench.timeInTurns(sash, spark);
      bench.within(sash, spark, TARGET);
    }
  }
}
