package dev.sash.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeldRowsTest {
  private static final Comparator<InternalRow> ORDER =
      Comparator.<InternalRow>comparingLong(row -> row.getLong(0))
          .thenComparingInt(row -> row.getInt(1));

  private final Random random = new Random(19);
  private final PagesInMemory store = new PagesInMemory();
  private final HeldRows held = new HeldRows(ORDER, store);
  private final PriorityQueue<InternalRow> expected = new PriorityQueue<>(ORDER);
  private long bytes;
  private long mostInHeap;

  /** The rows share one array, so the test itself needs little memory. */
  @ParameterizedTest
  @CsvSource({
    "1, 200000, 1, 100",
    "1, 20000, 1000000, 8000",
    "2, 10000, 1, 8000",
    "400, 30, 1, 8000",
    "400, 30, 50, 8000",
    "400, 30, 1000000, 8000",
    "3, 300, 2, 1000000"
  })
  void givesRowsInOrderFromABoundedHeap(int batches, int rows, int times, int width) {
    byte[] payload = new byte[width];
    for (int batch = 0; batch < batches; batch++) {
      for (int count = 0; count < rows; count++) {
        InternalRow row = StoredRows.row((long) random.nextInt(times), random.nextInt(), payload);
        held.add(row);
        expected.add(row);
        account(RowSizes.of(row));
      }
      endBatch();
    }
    remove(expected.size() / 2);
    endBatch();
    remove(expected.size());

    assertThat(held.nextTime()).isEqualTo(KeyAlarm.NEVER);
    assertThat(store.bytes()).isZero();
    assertThat(mostInHeap).isLessThan(10 << 20);
    assertThat(store.largestPage()).isLessThan(width + (70L << 10));
  }

  private void remove(int rows) {
    for (int count = 0; count < rows; count++) {
      InternalRow next = expected.remove();
      assertThat(held.nextTime()).isEqualTo(next.getLong(0));
      assertThat(ORDER.compare(held.removeNext(), next)).isZero();
      account(-RowSizes.of(next));
    }
  }

  private void account(long change) {
    bytes += change;
    mostInHeap = Math.max(mostInHeap, bytes - store.bytes());
  }

  private void endBatch() {
    InternalRow key = new GenericInternalRow(2);
    held.save(key, 0);
    held.clear();
    held.restore(key, 0);
  }
}
