package dev.sash.benchmarks;

import dev.sash.sliding.MonotonicDeque;
import dev.sash.sliding.Pages;
import dev.sash.sliding.SlidingRank;
import dev.sash.sliding.TwoStacks;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The sliding algorithms without Spark, in nanoseconds for each row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Kernels.ROWS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
public class Kernels {
  static final int ROWS = 1 << 20;

  @Param({"11", "1001", "100001"})
  public int width;

  private final long[] keys = new Random(1).longs(ROWS).toArray();

  @Benchmark
  public long minimum() {
    MonotonicDeque deque = new MonotonicDeque(words -> new HeapPage(new long[words]));
    long digest = 0;
    for (int row = 0; row < ROWS; row++) {
      deque.removeBefore(row + 1L - width);
      deque.add(row, keys[row], false);
      digest += deque.winner();
    }
    return digest;
  }

  @Benchmark
  public long median() {
    SlidingRank ranks = new SlidingRank(bytes -> {});
    long digest = 0;
    for (int index = 0; index < keys.length; index++) {
      if (index >= width) {
        ranks.remove(keys[index - width]);
      }
      ranks.add(keys[index]);
      digest += ranks.select(ranks.size() / 2);
    }
    return digest;
  }

  @Benchmark
  public double sum() {
    Sums sums = new Sums();
    TwoStacks stacks = new TwoStacks(sums);
    for (int end = 1; end <= ROWS; end++) {
      stacks.slide(Math.max(0, end - width), end);
    }
    return sums.digest;
  }

  private static final class HeapPage implements Pages.Page {
    private final long[] words;

    HeapPage(long[] words) {
      this.words = words;
    }

    @Override
    public long[] pin(boolean toWrite) {
      return words;
    }

    @Override
    public void unpin() {}

    @Override
    public void free() {}
  }

  private final class Sums implements TwoStacks.Folds {
    private final double[] front = new double[width];
    private double back;
    private double digest;

    @Override
    public void clearBack() {
      back = 0;
    }

    @Override
    public void appendToBack(long position) {
      back += (double) keys[(int) position];
    }

    @Override
    public void pushFront(long position, long depth) {
      front[(int) depth] =
          (double) keys[(int) position] + (depth == 0 ? 0 : front[(int) depth - 1]);
    }

    @Override
    public void resultFromBack() {
      digest += back;
    }

    @Override
    public void resultFrom(long depth) {
      digest += front[(int) depth] + back;
    }
  }
}
