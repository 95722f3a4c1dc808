package dev.sash.sliding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class SlidingRankTest {
  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void selectsWhatSortingSelects(@ForAll long seed) {
    Random random = new Random(seed);
    boolean ties = random.nextBoolean();
    SlidingRank keys = new SlidingRank(bytes -> {});
    Deque<Long> model = new ArrayDeque<>();
    for (int step = 0; step < 600; step++) {
      if (random.nextInt(300) == 0) {
        keys.clear();
        model.clear();
      } else if (model.isEmpty() || random.nextInt(10) < (step < 400 ? 7 : 3)) {
        model.add(ties ? random.nextInt(5) - 2 : random.nextLong());
        keys.add(model.getLast());
      } else {
        keys.remove(model.removeFirst());
      }
      assertThat(keys.size()).isEqualTo(model.size());
      if (model.size() > 1 && random.nextInt(3) == 0) {
        List<Long> sorted = model.stream().sorted().toList();
        int rank = random.nextInt(sorted.size() - 1);
        assertThat(keys.select(rank)).isEqualTo(sorted.get(rank));
        assertThat(keys.following()).isEqualTo(sorted.get(rank + 1));
      }
    }
  }

  @Test
  void declaresItsSizeAndGivesItBack() {
    List<Long> declared = new ArrayList<>();
    SlidingRank keys = new SlidingRank(declared::add);
    keys.clear();
    LongStream.range(0, 64).forEach(keys::add);
    keys.clear();
    assertThat(declared).containsExactly(32 * 56L, 64 * 56L, 16 * 56L);
  }
}
