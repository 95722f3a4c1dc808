package dev.sash.catalyst.shim.major;

import java.util.Arrays;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** The sum of one field of a shuffle's records. Spark 4.0 never loads this class. */
final class SummedChecksum extends RowBasedChecksum {
  private static final long serialVersionUID = 1L;

  private final int field;
  private long sum;

  private SummedChecksum(int field) {
    this.field = field;
  }

  /** Each task gets a copy of the array, so the driver's checksums stay as they start. */
  static void install(ShuffleExchangeExec shuffle, int field) {
    Arrays.setAll(
        shuffle.shuffleDependency().rowBasedChecksums(), partition -> new SummedChecksum(field));
  }

  @Override
  public long calculateRowChecksum(Object key, Object record) {
    return ((InternalRow) record).getLong(field);
  }

  @Override
  public void update(Object key, Object record) {
    sum += calculateRowChecksum(key, record);
  }

  @Override
  public long getValue() {
    return sum;
  }
}
