package dev.sash.stream.paged;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.stream.PagesInMemory;
import dev.sash.stream.RowSizes;
import dev.sash.stream.StoredRows;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageSizesTest {
  private static final byte[] LARGE = new byte[200_000];

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10, 100})
  void keepsRowsOfAnySizeInSmallPages(int percentLarge) {
    Random random = new Random(percentLarge);
    PagesInMemory store = new PagesInMemory();
    PagedLog log = new PagedLog(new StructType(), new Pager(store, new StructType()), 1L << 56);
    long first = 0;
    for (int step = 0; step < 2000; step++) {
      for (int count = random.nextInt(100); count > 0; count--) {
        log.add(StoredRows.row(log.end(), random.nextInt(100) < percentLarge ? LARGE : null));
      }
      if (random.nextInt(3) == 0) {
        InternalRow saved = log.save();
        assertThat(RowSizes.of(saved)).isLessThan(300_000);
        log.load(saved);
      }
      if (random.nextInt(3) == 0) {
        first = Math.min(first + random.nextInt(350), log.end() + random.nextInt(2));
        log.releaseBefore(first);
      }
      for (int count = 0; count < 10 && first < log.end(); count++) {
        long position = random.nextLong(first, log.end());
        assertThat(log.get(position).getLong(0)).isEqualTo(position);
      }
    }
    log.erase();

    assertThat(store.bytes()).isZero();
    assertThat(store.largestPage()).isBetween(1L, 300_000L);
  }
}
