package dev.sash.over.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.over.frame.Framing;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VisitingOrderTest {
  private final Random random = new Random(25);
  private final long[] starts = new long[Framing.BATCH];
  private final long[] ends = new long[Framing.BATCH];
  private final VisitingOrder order = new VisitingOrder(starts, ends);

  @Test
  void eachRowComesOnce() {
    for (int trial = 0; trial < 2000; trial++) {
      long reach = 1 + random.nextLong(1L << random.nextInt(40));
      Arrays.setAll(starts, row -> (1L << 33) + random.nextLong(reach));
      Arrays.setAll(ends, row -> starts[row] + random.nextLong(reach));
      int count = 1 + random.nextInt(1 + (Framing.BATCH - 1 >> random.nextInt(9)));
      int from = random.nextInt(Framing.BATCH - count + 1);

      assertThat(Arrays.stream(order.of(from, from + count), 0, count).sorted().toArray())
          .isEqualTo(IntStream.range(from, from + count).toArray());
    }
  }

  @Test
  void theScatteredEndNeverStepsFarBack() {
    for (long[] scattered : new long[][] {starts, ends}) {
      Arrays.setAll(starts, row -> row);
      Arrays.setAll(ends, row -> row + 1_000_000);
      Arrays.setAll(scattered, row -> 1000 + random.nextInt(Framing.BATCH * 1000));

      int[] rows = order.of(0, Framing.BATCH);
      for (int place = 1; place < Framing.BATCH; place++) {
        assertThat(scattered[rows[place - 1]] - scattered[rows[place]]).isLessThan(2000);
      }
    }
  }
}
