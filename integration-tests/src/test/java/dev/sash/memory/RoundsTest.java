package dev.sash.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.column.BatchSchema;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import dev.sash.testing.Sessions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Rounds give every batch once and in order, whenever they are asked for their memory. */
class RoundsTest {
  private static final BatchSchema SCHEMA = new BatchSchema(List.of(DataTypes.LongType));
  private static final int BATCHES = 40;

  @Test
  void aSpillAtAnyMomentFreesAllAndLosesNothing() {
    List<List<Long>> runs =
        JavaSparkContext.fromSparkContext(Sessions.flagsOff().sparkContext())
            .parallelize(IntStream.range(0, 50).boxed().toList(), 1)
            .map((Function<Integer, List<Long>>) RoundsTest::run)
            .collect();
    assertThat(runs).hasSize(50).containsOnly(LongStream.range(0, BATCHES).boxed().toList());
  }

  private static List<Long> run(int seed) {
    Random random = new Random(seed);
    TaskPages memory = new TaskPages(TaskContext.get());
    TaskPages other = new TaskPages(TaskContext.get());
    Runnable mayAsk =
        () -> {
          if (random.nextInt(4) == 0) {
            memory.spill(Long.MAX_VALUE, other);
            assertThat(memory.getUsed()).isZero();
          }
        };
    long[] next = {0};
    BatchSource input =
        () -> {
          mayAsk.run();
          return next[0] == BATCHES
              ? null
              : new ColumnBatch(1, new WordColumn(new long[] {next[0]++}, null));
        };
    List<Long> given = new ArrayList<>();
    new Rounds(input, () -> new Queue(1 + random.nextInt(9)), SCHEMA, memory)
        .forEach(
            batch -> {
              given.add(batch.column(0).words[0]);
              mayAsk.run();
            });
    assertThat(memory.spilledBytes()).isPositive();
    memory.close();
    return given;
  }

  private record Queue(int most, Deque<ColumnBatch> batches) implements Rounds.Round {
    Queue(int most) {
      this(most, new ArrayDeque<>());
    }

    @Override
    public void add(ColumnBatch batch) {
      batches.add(batch);
    }

    @Override
    public long bytes() {
      return batches.size() * 100_000L;
    }

    @Override
    public boolean isFull() {
      return batches.size() == most;
    }

    @Override
    public BatchSource finish() {
      return batches::poll;
    }
  }
}
