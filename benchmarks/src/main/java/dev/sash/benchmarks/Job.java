package dev.sash.benchmarks;

import java.util.function.Supplier;

/**
 * A workload on an engine.
 *
 * @param prepare checks the plan and the answer, and gives the work to time
 */
record Job(Workload workload, String engine, Supplier<Work> prepare) {
  /**
   * @param checkMilliseconds the time of the run that checked the answer; NaN if it ran other text
   */
  record Work(Runnable run, double checkMilliseconds) {}

  /** Whether it is there only to be compared with. */
  boolean isBaseline() {
    return !engine.equals(Engine.SASH.name());
  }
}
