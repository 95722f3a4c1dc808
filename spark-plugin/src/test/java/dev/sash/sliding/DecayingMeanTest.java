package dev.sash.sliding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sash.sliding.DecayingMean.Decay;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DecayingMeanTest {
  @Property(seed = "15", tries = 300)
  void partsThatWereStoredMergeToTheWhole(@ForAll long seed, @ForAll boolean recursive) {
    Random random = new Random(seed);
    Decay decay = new Decay(Math.log(random.nextInt(10) / 10.0), recursive);
    DecayingMean whole = new DecayingMean(decay);
    DecayingMean merged = new DecayingMean(decay);
    long point = 0;
    for (int outer = 0; outer < 3; outer++) {
      DecayingMean section = new DecayingMean(decay);
      for (int inner = random.nextInt(3); inner > 0; inner--) {
        DecayingMean part = new DecayingMean(decay);
        long origin = point;
        for (int value = random.nextInt(4); value > 0; value--) {
          point += 1 + random.nextInt(3);
          double number = random.nextGaussian();
          whole.append(number, point);
          part.append(number, point - origin);
        }
        section.append(part, origin);
      }
      long[] words = new long[DecayingMean.WORDS];
      section.save(words, 0);
      DecayingMean restored = new DecayingMean(decay);
      restored.load(words, 0);
      merged.append(restored, 0);
    }
    assertThat(merged.isEmpty()).isEqualTo(whole.isEmpty());
    assertThat(merged.mean()).isCloseTo(whole.mean(), within(1e-12));
  }
}
