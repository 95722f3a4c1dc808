package dev.sash.operator.exchange;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.RowChecksums;
import dev.sash.column.BatchCodec;
import dev.sash.column.BatchSchema;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyTable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import scala.collection.immutable.Seq;

/** A block as Spark's shuffle sees it: an unsafe row of two fields, and the batch after them. */
final class BlockRecords {
  static final int PARTITION = 0;
  static final int CHECKSUM = 1;

  /** Spark's metrics. It adds one for each block, and Sash adds the block's other rows. */
  static final String WRITTEN = "shuffleRecordsWritten";

  static final String READ = "recordsRead";

  private static final int FIELDS = 2;
  private static final int HEADER_BYTES = (1 + FIELDS) * Long.BYTES;

  private final BatchSchema schema;
  private final BatchCodec codec;
  private final UnsafeRow record = new UnsafeRow(FIELDS);
  private final long[] hashes = new long[ColumnBatch.MOST_ROWS];

  BlockRecords(BatchSchema schema) {
    this.schema = schema;
    this.codec = new BatchCodec(schema);
  }

  static Seq<Attribute> newFields() {
    return Scala.seqOf(
        Columns.fresh("partition", DataTypes.IntegerType, false),
        Columns.fresh("checksum", DataTypes.LongType, false));
  }

  /** The next call overwrites the record. */
  UnsafeRow pack(ColumnBatch batch, int partition) {
    ByteBuffer bytes = codec.encode(batch, HEADER_BYTES);
    record.pointTo(
        bytes.array(), Platform.BYTE_ARRAY_OFFSET + (long) bytes.arrayOffset(), bytes.limit());
    record.setInt(PARTITION, partition);
    record.setLong(CHECKSUM, RowChecksums.exist() ? checksum(batch) : 0);
    return record;
  }

  ColumnBatch unpack(UnsafeRow packed) {
    // Spark's deserialiser reads every record into the start of an array.
    byte[] bytes = (byte[]) packed.getBaseObject();
    return codec.decode(ByteBuffer.wrap(bytes, 0, packed.getSizeInBytes()).position(HEADER_BYTES));
  }

  /** A sum over the rows, so the blocks' sum does not depend on how rows fall into blocks. */
  private long checksum(ColumnBatch batch) {
    Arrays.fill(hashes, 0, batch.size(), 1);
    for (int ordinal = 0; ordinal < schema.width(); ordinal++) {
      KeyTable.hash(batch.column(ordinal), hashes, 0, batch.size());
    }
    long sum = 0;
    for (int row = 0; row < batch.size(); row++) {
      sum += hashes[row];
    }
    return sum;
  }
}
