package dev.sash.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.CALLS_REAL_METHODS;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import dev.sash.catalyst.Scala;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import dev.sash.memory.TaskPages;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.memory.TestMemoryConsumer;
import org.apache.spark.memory.TestMemoryManager;
import org.apache.spark.sql.execution.SortExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.mockito.MockMakers;

/** The sorter against a memory manager with a small limit. */
class BatchSorterTest {
  private static final int ROWS = 400_000;
  private static final int AMPLE = 32 << 20;

  private final SortExec plan =
      (SortExec)
          Plans.named(
                  "Sort",
                  Sessions.flagsOff().sql("SELECT id % 2 k, id FROM range(9) SORT BY k DESC"))
              .get(0);
  private final List<File> filesBefore = temporaryFiles();
  private final TaskContext task = mock(TaskContext.class, withSettings().stubOnly());
  private final TaskMetrics taskMetrics = TaskMetrics.empty();
  private TaskMemoryManager memory;
  private TaskPages pages;
  private BatchSorter sorter;

  @AfterEach
  void leavesNothingBehind() {
    pages.close();
    assertThat(memory.cleanUpAllAllocatedMemory()).isZero();
    assertThat(temporaryFiles()).isSubsetOf(filesBefore);
  }

  @Test
  void spillsWhenItIsRefusedMemory() {
    start(300_000, this::ordering);
    add(0, ROWS);
    assertThat(temporaryFiles().size()).isGreaterThan(filesBefore.size() + 5);

    assertThat(read(sorter.sorted(), ROWS + 1)).isEqualTo(expected());
    assertThat(taskMetrics.diskBytesSpilled()).isPositive();
    assertThat(temporaryFiles()).isSubsetOf(filesBefore);
  }

  @Test
  void givesWayToOtherOperatorsWhileAddingAndWhileReading() {
    start(AMPLE, this::ordering);
    add(0, ROWS / 2);
    takeAllMemoryOnce();
    add(ROWS / 2, ROWS);
    BatchSource rows = sorter.sorted();
    List<Long> values = read(rows, 1234);
    takeAllMemoryOnce();
    values.addAll(read(rows, ROWS));
    assertThat(values).isEqualTo(expected());
  }

  /** The spill sorts what is left in memory, with the comparator, while the merge is inside it. */
  @Test
  void anotherThreadMayForceASpillInTheMiddleOfAComparison() {
    AtomicInteger comparisons = new AtomicInteger(0);
    Runnable interruption =
        () -> {
          if (comparisons.incrementAndGet() == 10) {
            CompletableFuture.runAsync(this::takeAllMemoryOnce).join();
          }
        };
    List<BatchOrdering> made = new ArrayList<>();
    start(
        AMPLE,
        () -> {
          BatchOrdering ordering =
              mock(
                  BatchOrdering.class,
                  withSettings()
                      .mockMaker(MockMakers.INLINE)
                      .stubOnly()
                      .spiedInstance(ordering())
                      .defaultAnswer(CALLS_REAL_METHODS));
          made.add(ordering);
          return ordering;
        });
    add(0, 5000);
    takeAllMemoryOnce();
    add(5000, 20_000);
    BatchSource rows = sorter.sorted();
    assertThat(made).as("the merge has an ordering of its own").hasSize(2);
    doAnswer(
            call -> {
              interruption.run();
              return call.callRealMethod();
            })
        .when(made.get(1))
        .compare(any(), anyInt(), anyInt());
    long spilled = pages.spilledBytes();

    assertThat(read(rows, ROWS))
        .isEqualTo(expected().stream().filter(value -> value < 20_000).toList());
    assertThat(pages.spilledBytes()).isGreaterThan(spilled);
  }

  @Test
  void obeysSparksSizeThreshold() {
    ForcedSpills.above("200k", () -> start(AMPLE, this::ordering));
    add(0, ROWS);
    assertThat(read(sorter.sorted(), ROWS + 1)).isEqualTo(expected());
    assertThat(pages.peakBytes()).isBetween(200_000L, 600_000L);
  }

  @Test
  void stopsWhenTheTaskIsKilled() {
    start(300_000, this::ordering);
    add(0, ROWS);
    BatchSource rows = sorter.sorted();
    doThrow(new TaskKilledException()).when(task).killTaskIfInterrupted();
    assertThatThrownBy(() -> read(rows, ROWS / 4)).isInstanceOf(TaskKilledException.class);
  }

  private BatchOrdering ordering() {
    return new BatchOrdering(
        Scala.list(plan.sortOrder()), new int[] {0}, BatchSchema.of(plan.output()));
  }

  private void start(long limit, Supplier<BatchOrdering> orderings) {
    TestMemoryManager manager = new TestMemoryManager(new SparkConf());
    manager.limit(limit);
    memory = new TaskMemoryManager(manager, 0);
    when(task.taskMemoryManager()).thenReturn(memory);
    when(task.taskMetrics()).thenReturn(taskMetrics);
    pages = new TaskPages(task);
    sorter = new BatchSorter(pages, BatchSchema.of(plan.output()), orderings);
  }

  private void takeAllMemoryOnce() {
    assertThat(pages.getUsed()).isPositive();
    TestMemoryConsumer other = new TestMemoryConsumer(memory, MemoryMode.ON_HEAP);
    assertThat(other.acquireMemory(AMPLE)).isEqualTo(AMPLE);
    other.freeMemory(AMPLE);
  }

  private void add(int from, int to) {
    for (int first = from; first < to; first += 1000) {
      long[] values = LongStream.range(first, first + 1000).toArray();
      long[] keys = Arrays.stream(values).map(BatchSorterTest::key).toArray();
      sorter.add(new ColumnBatch(1000, new WordColumn(keys, null), new WordColumn(values, null)));
    }
  }

  private static long key(long value) {
    return value * 7919 % 1009;
  }

  private static List<Long> expected() {
    return IntStream.range(0, ROWS)
        .mapToObj(Long::valueOf)
        .sorted(Comparator.comparing(BatchSorterTest::key).reversed())
        .toList();
  }

  private static List<Long> read(BatchSource rows, int limit) {
    List<Long> values = new ArrayList<>();
    for (ColumnBatch batch; values.size() < limit && (batch = rows.nextBatch()) != null; ) {
      Arrays.stream(batch.column(1).words, 0, batch.size()).forEach(values::add);
    }
    return values;
  }

  private static List<File> temporaryFiles() {
    return Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
        .filter(file -> file.getName().startsWith("temp_local"))
        .toList();
  }
}
