package dev.sash.operator.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RadixSorterTest {
  private static final int POSITION_BITS = 20;

  @Property(seed = "6", tries = 300)
  void sortsItsRangeAndNothingElse(
      @ForAll @IntRange(max = 20_000) int length,
      @ForAll @IntRange(max = 63 - POSITION_BITS) int keyBits,
      @ForAll boolean skewed,
      @ForAll long seed) {
    Random random = new Random(seed);
    long[] values = new long[length + 10];
    for (int i = 0; i < values.length; i++) {
      long key = random.nextLong(1L << keyBits) >>> (skewed ? random.nextInt(keyBits + 1) : 0);
      values[i] = key << POSITION_BITS | i;
    }
    long[] expected = values.clone();
    Arrays.sort(expected, 3, 3 + length);

    new RadixSorter(values, new long[values.length])
        .sort(3, 3 + length, POSITION_BITS, POSITION_BITS + keyBits);

    assertThat(values).isEqualTo(expected);
  }
}
