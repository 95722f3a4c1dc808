package dev.sash.stream.paged;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

class PagedLogTest {
  private static final int PAGE_ROWS = 64;
  private static final StructType ROW =
      new StructType().add("id", DataTypes.LongType).add("text", DataTypes.StringType);
  private static final UTF8String LARGE = UTF8String.blankString(20_000);

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void holdsWhatAListHolds(@ForAll long seed) {
    Random random = new Random(seed);
    HeapStore store = new HeapStore();
    KeyState state = new KeyState(store, false);
    PagedLog log = state.log("rows", ROW);
    int largePercent = new int[] {0, 0, 20, 100}[random.nextInt(4)];
    List<InternalRow> model = new ArrayList<>();
    int first = 0;
    for (int step = 0; step < 60; step++) {
      int some = random.nextInt(1 << random.nextInt(largePercent == 0 ? 11 : 8));
      switch (random.nextInt(5)) {
        case 0 -> HeapStore.saveAndLoad(state);
        case 1 -> {
          first += some;
          log.releaseBefore(first);
          while (model.size() < first) {
            model.add(null);
          }
        }
        default -> {
          for (int count = 0; count < some; count++) {
            model.add(row(random.nextLong(), random.nextInt(100) < largePercent));
            log.add(model.get(model.size() - 1));
          }
        }
      }
      assertThat(log.end()).isEqualTo(model.size());
      if (first < model.size()) {
        for (int at : List.of(first, random.nextInt(first, model.size()), model.size() - 1)) {
          assertThat(log.get(at)).isEqualTo(model.get(at));
        }
      }
    }
    HeapStore.saveAndLoad(state);
    for (int at = first; at < model.size(); at++) {
      log.releaseBefore(at);
      assertThat(log.get(at).getLong(0)).isEqualTo(model.get(at).getLong(0));
    }
    log.releaseBefore(model.size());
    assertThat(store.pages).isEmpty();
  }

  @Property(seed = "1", tries = 15, shrinking = ShrinkingMode.OFF)
  void aLongLogIsWrittenOnceAndReadOnlyWhereAsked(
      @ForAll @IntRange(min = 1000, max = 40_000) int rows) {
    HeapStore store = new HeapStore();
    KeyState state = new KeyState(store, false);
    PagedLog log = state.log("rows", ROW);
    for (long id = 0; id < rows; id++) {
      log.add(row(id, false));
    }
    assertThat(rows - store.writes * PAGE_ROWS).as("rows in the heap").isLessThan(10_000);
    HeapStore.saveAndLoad(state);
    log.get(0);
    log.get(1);
    HeapStore.saveAndLoad(state);
    assertThat(store.reads).isOne();
    assertThat(store.writes).isEqualTo(rows / PAGE_ROWS);

    for (long id = 0; id < 2L * rows; id += PAGE_ROWS - 1) {
      assertThat(log.get(id % rows)).isEqualTo(row(id % rows, false));
    }
    log.releaseBefore(rows / 2);
    assertThat(store.pages).hasSize(rows / PAGE_ROWS - rows / 2 / PAGE_ROWS);
    log.erase();
    assertThat(store.pages).isEmpty();
    assertThat(log.end()).isZero();
  }

  private static InternalRow row(long id, boolean large) {
    return StoredRows.row(id, large ? LARGE : null);
  }
}
