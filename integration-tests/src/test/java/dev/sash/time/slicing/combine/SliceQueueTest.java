package dev.sash.time.slicing.combine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.memory.SparkOutOfMemoryError;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.memory.TestMemoryManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code collect_list}, whose result shows every slice and their order. */
class SliceQueueTest {
  private static final int OVERLAP = 200;

  private final CollectList list =
      new CollectList(new BoundReference(0, DataTypes.LongType, false));
  private final UnsafeProjection store =
      UnsafeProjection.create(new DataType[] {DataTypes.BinaryType});
  private final TestMemoryManager executor = new TestMemoryManager(new SparkConf(false));
  private final TaskMemoryManager task = new TaskMemoryManager(executor, 0);
  private final SliceMemory memory = new SliceMemory(task);
  private final SliceQueue queue = new SliceQueue(List.of(list), memory);

  private UnsafeRow slice(long value) {
    InternalRow buffer = new GenericInternalRow(1);
    list.initialize(buffer);
    list.update(buffer, new GenericInternalRow(new Object[] {value}));
    list.serializeAggregateBufferInPlace(buffer);
    return store.apply(buffer).copy();
  }

  /** Room for every suffix, for some, and for next to none. */
  @ParameterizedTest
  @ValueSource(longs = {1_000_000, 100_000, 33_000})
  void givesEveryWindowWithinTheMemoryThatItGets(long bytes) {
    executor.limit(bytes);
    for (long window = 0; window < 3 * OVERLAP; window++) {
      queue.removeBefore(window);
      queue.add(slice(window), window + OVERLAP - 1);

      assertThat(queue.total().results().getArray(0).toLongArray())
          .isEqualTo(LongStream.rangeClosed(Math.max(0, window - OVERLAP + 1), window).toArray());
      assertThat(memory.held()).isBetween(1L, task.getMemoryConsumptionForThisTask());
    }

    queue.removeBefore(Long.MAX_VALUE);
    assertThat(memory.held()).isZero();
    assertThat(memory.spill(1, new SliceMemory(task))).isPositive();
    assertThat(task.getMemoryConsumptionForThisTask()).isZero();
  }

  @Test
  void slicesThatDoNotFitAreSparksErrorAndNotTheJvms() {
    executor.limit(1000);
    assertThatThrownBy(
            () -> LongStream.range(0, OVERLAP).forEach(i -> queue.add(slice(i), OVERLAP)))
        .isInstanceOf(SparkOutOfMemoryError.class);
  }
}
