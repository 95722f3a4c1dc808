package dev.sash.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Measures work in milliseconds. The slower the work, the fewer its runs. */
final class Stopwatch {
  private static final double LEAST_WARM_UP = 1000;
  private static final double MOST_WARM_UP = 4000;
  private static final double LEAST_TIMED = 1000;

  /** Work is warm once a run is no longer this much faster than every run before it. */
  private static final double STILL_GAINING = 0.93;

  private static final double SLOW_BASELINE = 1500;
  private static final double SLOW = 4000;

  /** Beside this, the digest adds a few percent, and the run that checks the answer is the time. */
  static final double VERY_SLOW = 8000;

  private Stopwatch() {}

  /** The median of the timed runs after a warm-up. Slow work is timed once. */
  static double alone(DoubleSupplier work, boolean baseline, int runs) {
    System.gc();
    double first = work.getAsDouble();
    if (first >= (baseline ? SLOW_BASELINE : SLOW)) {
      return first;
    }
    warmUp(work, first);
    return medians(List.of(work), runs).get(0);
  }

  /** Medians of alternating runs, so that a slow spell of the machine hits all of them alike. */
  static List<Double> inTurns(List<DoubleSupplier> works, int runs) {
    System.gc();
    works.forEach(work -> warmUp(work, work.getAsDouble()));
    return medians(works, runs + 2);
  }

  static double once(Runnable work) {
    System.out.flush();
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static void warmUp(DoubleSupplier work, double first) {
    double best = first;
    boolean gaining = true;
    for (double spent = first; spent < (gaining ? MOST_WARM_UP : LEAST_WARM_UP); ) {
      double time = work.getAsDouble();
      gaining = time < best * STILL_GAINING;
      best = Math.min(best, time);
      spent += time;
    }
  }

  private static List<Double> medians(List<DoubleSupplier> works, int runs) {
    List<double[]> rounds = new ArrayList<>();
    for (double spent = 0; rounds.size() < runs || spent < LEAST_TIMED * works.size(); ) {
      double[] round = works.stream().mapToDouble(DoubleSupplier::getAsDouble).toArray();
      rounds.add(round);
      spent += Arrays.stream(round).sum();
    }
    return IntStream.range(0, works.size())
        .mapToObj(work -> rounds.stream().mapToDouble(round -> round[work]).sorted().toArray())
        .map(times -> (times[(times.length - 1) / 2] + times[times.length / 2]) / 2)
        .toList();
  }
}
