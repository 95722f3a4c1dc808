package dev.sash.sliding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class TalliesTest {
  @Property(seed = "1", tries = 60, shrinking = ShrinkingMode.OFF)
  void theTopIsTheLeastOfTheMostFrequent(@ForAll long seed) {
    Random random = new Random(seed);
    int spread = 1 + random.nextInt(40);
    Tallies<Integer> tallies = new Tallies<>(Comparator.naturalOrder());
    Map<Integer, Integer> numbers = new HashMap<>();
    Deque<Integer> model = new ArrayDeque<>();
    for (int step = 0; step < 300; step++) {
      if (model.size() < 2 || random.nextInt(10) < (step < 150 ? 7 : 3)) {
        model.add(random.nextInt(spread));
        tallies.increase(
            tallies.get(
                numbers.computeIfAbsent(model.getLast(), value -> tallies.open(value).number())));
      } else {
        int oldest = model.removeFirst();
        if (tallies.decrease(tallies.get(numbers.get(oldest)))) {
          numbers.remove(oldest);
        }
      }
      int[] counts = new int[spread];
      model.forEach(value -> counts[value]++);
      int most = Arrays.stream(counts).max().orElseThrow();
      int[] modes = IntStream.range(0, spread).filter(value -> counts[value] == most).toArray();
      assertThat(Objects.requireNonNull(tallies.top()).value()).isEqualTo(modes[0]);
      assertThat(tallies.isTied()).isEqualTo(modes.length > 1);
    }
  }
}
