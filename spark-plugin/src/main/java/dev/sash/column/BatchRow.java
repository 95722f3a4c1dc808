package dev.sash.column;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Shows one row of a batch to Spark's expressions. The values that it gives point into the batch,
 * and stay valid when it moves.
 */
@SuppressWarnings("serial") // It never leaves its task.
public final class BatchRow extends GenericInternalRow {
  private final BatchSchema schema;
  private ColumnBatch batch = new ColumnBatch(0);
  private int row;

  public BatchRow(BatchSchema schema) {
    super(0);
    this.schema = schema;
  }

  public BatchRow at(ColumnBatch newBatch, int newRow) {
    // Storing a reference costs a barrier of the collector.
    if (batch != newBatch) {
      batch = newBatch;
    }
    row = newRow;
    return this;
  }

  @Override
  public int numFields() {
    return schema.width();
  }

  @Override
  public boolean isNullAt(int field) {
    return batch.column(field).isNull(row);
  }

  @Override
  public long getLong(int field) {
    return batch.column(field).words[row];
  }

  @Override
  public boolean getBoolean(int field) {
    return getLong(field) != 0;
  }

  @Override
  public byte getByte(int field) {
    return (byte) getLong(field);
  }

  @Override
  public short getShort(int field) {
    return (short) getLong(field);
  }

  @Override
  public int getInt(int field) {
    return (int) getLong(field);
  }

  @Override
  public float getFloat(int field) {
    return Float.intBitsToFloat(getInt(field));
  }

  @Override
  public double getDouble(int field) {
    return Double.longBitsToDouble(getLong(field));
  }

  @Override
  public @Nullable UTF8String getUTF8String(int field) {
    return isNullAt(field) ? null : bytes(field);
  }

  @Override
  public @Nullable Object genericGet(int field) {
    if (isNullAt(field)) {
      return null;
    }
    return switch (schema.layout(field)) {
      case BOOLEAN -> getBoolean(field);
      case BYTE -> getByte(field);
      case SHORT -> getShort(field);
      case INT -> getInt(field);
      case FLOAT -> getFloat(field);
      case DOUBLE -> getDouble(field);
      case LONG ->
          schema.type(field) instanceof DecimalType decimal
              ? Decimal.createUnsafe(getLong(field), decimal.precision(), decimal.scale())
              : (Object) getLong(field);
      case OBJECT -> object(schema.type(field), bytes(field));
    };
  }

  @Override
  public GenericInternalRow copy() {
    @Nullable Object[] values = new Object[numFields()];
    Arrays.setAll(values, field -> InternalRow.copyValue(genericGet(field)));
    return new GenericInternalRow(values);
  }

  private UTF8String bytes(int field) {
    WordColumn column = batch.column(field);
    long word = column.words[row];
    boolean inline = ByteValues.isInline(word);
    long start = inline ? row : ByteValues.start(word);
    return UTF8String.fromAddress(
        inline ? column.words : column.heap,
        Platform.LONG_ARRAY_OFFSET + start * Long.BYTES,
        ByteValues.length(word));
  }

  private static Object object(DataType type, UTF8String bytes) {
    if (type instanceof StringType) {
      return bytes;
    } else if (type instanceof ArrayType) {
      UnsafeArrayData array = new UnsafeArrayData();
      array.pointTo(bytes.getBaseObject(), bytes.getBaseOffset(), bytes.numBytes());
      return array;
    } else if (type instanceof StructType fields) {
      UnsafeRow struct = new UnsafeRow(fields.size());
      struct.pointTo(bytes.getBaseObject(), bytes.getBaseOffset(), bytes.numBytes());
      return struct;
    }
    // A row of one field decodes the others, with the types that a later Spark adds.
    int header = 2 * Long.BYTES;
    UnsafeRow holder =
        UnsafeRow.createFromByteArray(
            header + ByteValues.wordsFor(bytes.numBytes()) * Long.BYTES, 1);
    holder.setLong(0, (long) header << Integer.SIZE | bytes.numBytes());
    bytes.writeToMemory(holder.getBaseObject(), holder.getBaseOffset() + header);
    return holder.get(0, type);
  }
}
