package dev.sash.sliding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class CountedKeysTest {
  /** The tree grows to three levels and shrinks to none. */
  @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
  void selectsWhatSortingSelects(@ForAll long seed) {
    Random random = new Random(seed);
    int shape = random.nextInt(4);
    CountedKeys keys = new CountedKeys(bytes -> {});
    Deque<Long> model = new ArrayDeque<>();
    for (long step = 0; step < 40_000; step++) {
      if (model.isEmpty() || random.nextInt(10) < (step < 18_000 ? 8 : 2)) {
        model.add(List.of(step, -step, random.nextLong(), random.nextLong(300)).get(shape));
        keys.add(model.getLast());
      } else {
        keys.remove(model.removeFirst());
      }
      if (step % 997 == 0) {
        long[] sorted = model.stream().mapToLong(key -> key).sorted().toArray();
        assertThat(keys.size()).isEqualTo(sorted.length);
        for (int rank = 0; rank + 1 < sorted.length; rank += 1 + random.nextInt(200)) {
          assertThat(keys.select(rank)).isEqualTo(sorted[rank]);
          assertThat(keys.following()).isEqualTo(sorted[rank + 1]);
        }
      }
    }
  }

  @Test
  void memoryFollowsTheDistinctKeysThatAreLeft() {
    AtomicLong declared = new AtomicLong();
    CountedKeys keys = new CountedKeys(declared::set);
    LongStream.range(0, 300_000).forEach(key -> keys.add(key % 100_000));
    assertThat(declared.get()).isBetween(16 * 100_000L, 36 * 100_000L);
    LongStream.range(0, 300_000)
        .filter(key -> key % 50 > 0)
        .forEach(key -> keys.remove(key % 100_000));
    assertThat(declared.get()).isLessThan(100 * 2_000L);
    keys.clear();
    assertThat(keys.size()).isZero();
    assertThat(declared.get()).isLessThan(20_000);
  }
}
