package dev.sash.stream.paged;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

class ValueTreeTest {
  private static final StructType VALUE =
      new StructType().add("number", DataTypes.LongType).add("text", DataTypes.StringType);
  private static final UTF8String LARGE = UTF8String.blankString(20_000);

  /** A polynomial hash and its power, so that a stale part or a wrong order changes it. */
  private static final class Digest implements ValueTree.Summariser {
    static final StructType TYPE =
        new StructType().add("hash", DataTypes.LongType).add("power", DataTypes.LongType);
    int calls;

    @Override
    public InternalRow ofValues(List<InternalRow> values) {
      return ofSummaries(values.stream().map(row -> StoredRows.row(row.getLong(0), 31L)).toList());
    }

    @Override
    public InternalRow ofSummaries(List<InternalRow> summaries) {
      calls++;
      long hash = 0;
      long power = 1;
      for (InternalRow part : summaries) {
        hash = hash * part.getLong(1) + part.getLong(0);
        power *= part.getLong(1);
      }
      return StoredRows.row(hash, power);
    }
  }

  /** Large values make the tree let go of its nodes between two changes. */
  @Property(seed = "1", tries = 30, shrinking = ShrinkingMode.OFF)
  void holdsWhatASortedListHolds(@ForAll long seed) {
    Random random = new Random(seed);
    HeapStore store = new HeapStore();
    KeyState state = new KeyState(store, false);
    ValueTree tree = treeIn(state);
    int spread = new int[] {5, 100, 3000, 1_000_000}[random.nextInt(4)];
    int drift = random.nextInt(-1, 2);
    boolean large = random.nextInt(6) == 0;
    int growingSteps = large ? 1500 : 1 + random.nextInt(6000);
    List<Long> model = new ArrayList<>();
    for (int step = 0; step < growingSteps || !model.isEmpty(); step++) {
      boolean adds = model.isEmpty() || random.nextInt(10) < (step < growingSteps ? 8 : 2);
      long number;
      if (adds) {
        number = random.nextInt(spread) + (long) drift * step;
        model.add(countBelow(model, number), number);
      } else {
        number = model.remove(random.nextBoolean() ? 0 : random.nextInt(model.size()));
      }
      assertThat(tree.change(value(number, large), adds ? 1 : -1))
          .isEqualTo(countBelow(model, number + 1) - countBelow(model, number));
      if (random.nextInt(large ? 1000 : 100) == 0) {
        HeapStore.saveAndLoad(state);
      }
      if (random.nextInt(100) == 0 || model.isEmpty()) {
        check(tree, model, random);
      }
    }
    HeapStore.saveAndLoad(state);
    assertThat(store.pages).isEmpty();
  }

  @Property(seed = "1", tries = 5, shrinking = ShrinkingMode.OFF)
  void aChangeTouchesOnePath(@ForAll long seed) {
    Random random = new Random(seed);
    HeapStore store = new HeapStore();
    KeyState state = new KeyState(store, false);
    ValueTree tree = treeIn(state);
    random.longs(5000).forEach(number -> tree.change(value(number, false), 1));
    tree.summary(new Digest());
    HeapStore.saveAndLoad(state);
    assertThat(store.pages).hasSizeGreaterThan(150);

    // The tree has three levels, and the root is no page. Each page of the path may split.
    store.reads = 0;
    store.writes = 0;
    Digest digest = new Digest();
    tree.change(value(random.nextLong(), false), 1);
    tree.summary(digest);
    HeapStore.saveAndLoad(state);
    assertThat(store.reads).isEqualTo(2);
    assertThat(store.writes).isBetween(2, 4);
    assertThat(digest.calls).isBetween(3, 5);

    tree.erase();
    assertThat(store.pages).isEmpty();
    check(tree, List.of(), random);
  }

  private static void check(ValueTree tree, List<Long> sorted, Random random) {
    List<Long> values = sorted.stream().distinct().toList();
    for (boolean distinct : List.of(false, true)) {
      List<Long> expected = distinct ? values : sorted;
      assertThat(tree.size(distinct)).isEqualTo(expected.size());
      if (!expected.isEmpty()) {
        for (int rank : List.of(0, random.nextInt(expected.size()), expected.size() - 1)) {
          assertThat(tree.select(rank, distinct).getLong(0)).isEqualTo(expected.get(rank));
        }
      }
    }
    assertThat(tree.summary(new Digest()).getLong(0))
        .isEqualTo(values.stream().reduce(0L, (hash, number) -> hash * 31 + number));
  }

  private static int countBelow(List<Long> sorted, long number) {
    return -1 - Collections.binarySearch(sorted, number, (each, key) -> each < key ? -1 : 1);
  }

  private static ValueTree treeIn(KeyState state) {
    ValueTree tree =
        ValueTree.in(
            state, "values", VALUE, Comparator.comparingLong(row -> row.getLong(0)), Digest.TYPE);
    state.load(null);
    return tree;
  }

  private static InternalRow value(long number, boolean large) {
    return StoredRows.row(number, large ? LARGE : null);
  }
}
