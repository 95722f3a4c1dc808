package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.Collations;
import dev.sash.column.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values of some expressions in one row, in the form in which a {@link DistinctSet} compares
 * them. One key serves any number of sets, and is valid until it reads again or its row changes.
 *
 * <p>A number, or a string of up to seven bytes, is just a word. Anything else is bytes, and its
 * word is their hash and length.
 */
public final class DistinctKey {
  private static final int SHORT_TEXT_BYTES = Long.BYTES - 1;
  private static final int SEED = 42;
  private static final UTF8String NO_BYTES = UTF8String.EMPTY_UTF8;

  private final int fields;
  private final DataType type;
  private final ValueLayout layout;
  private final boolean isText;
  private final int ordinal;
  private final @Nullable UnsafeProjection projection;

  /** For values that their keys do not give back. */
  private final @Nullable UnsafeProjection originals;

  private InternalRow row = InternalRow.empty();
  long word;

  /** Null if the word is all. No bytes stand for a lone null. */
  @Nullable UTF8String bytes;

  /** The expressions are bound. Equality is that of GROUP BY, where null is a value too. */
  public DistinctKey(List<? extends Expression> values) {
    fields = values.size();
    boolean collated =
        !values.stream().map(Expression::dataType).allMatch(Collations::isBinaryStable);
    type = fields == 1 && !collated ? values.get(0).dataType() : DataTypes.NullType;
    layout = ValueLayout.of(type);
    isText = type instanceof StringType;
    if (isScalar() && values.get(0) instanceof BoundReference column) {
      ordinal = column.ordinal();
      projection = null;
    } else {
      ordinal = 0;
      projection = projection(values.stream().map(GroupingKeys::of).toList());
    }
    originals = collated ? projection(values) : null;
  }

  public DistinctKey read(InternalRow input) {
    row = input;
    InternalRow holder = projection == null ? input : projection.apply(input);
    if (!isScalar()) {
      UnsafeRow packed = (UnsafeRow) holder;
      setBytes(
          UTF8String.fromAddress(
              packed.getBaseObject(), packed.getBaseOffset(), packed.getSizeInBytes()));
    } else if (holder.isNullAt(ordinal)) {
      setBytes(NO_BYTES);
    } else if (isText) {
      setText(holder.getUTF8String(ordinal));
    } else {
      bytes = null;
      word = number(holder);
    }
    return this;
  }

  /** What a set keeps of {@link #bytes}: they themselves, then the values if those differ. */
  byte[] kept(UTF8String key) {
    byte[] copy = key.copy().getBytes();
    return originals == null ? copy : ArrayUtils.addAll(copy, originals.apply(row).getBytes());
  }

  /** A row of values that have this key. */
  InternalRow values(long keyWord, byte @Nullable [] kept) {
    if (kept == null) {
      return new GenericInternalRow(new Object[] {scalar(keyWord)});
    } else if (isScalar()) {
      return new GenericInternalRow(
          new Object[] {kept.length == 0 ? null : UTF8String.fromBytes(kept)});
    }
    int skipped = originals == null ? 0 : (int) keyWord;
    UnsafeRow packed = new UnsafeRow(fields);
    packed.pointTo(kept, (long) Platform.BYTE_ARRAY_OFFSET + skipped, kept.length - skipped);
    return packed;
  }

  private boolean isScalar() {
    return isText || layout != ValueLayout.OBJECT;
  }

  private void setText(UTF8String text) {
    if (text.numBytes() <= SHORT_TEXT_BYTES) {
      bytes = null;
      word = text.getPrefix() | text.numBytes();
    } else {
      setBytes(text);
    }
  }

  private void setBytes(UTF8String key) {
    bytes = key;
    long hash = XXH64.hashUTF8String(key, SEED);
    word = hash << Integer.SIZE | key.numBytes();
  }

  /** Adding zero makes -0.0 equal 0.0, and the conversion to bits makes all NaNs equal. */
  private long number(InternalRow holder) {
    return switch (layout) {
      case BOOLEAN -> holder.getBoolean(ordinal) ? 1 : 0;
      case BYTE -> holder.getByte(ordinal);
      case SHORT -> holder.getShort(ordinal);
      case INT -> holder.getInt(ordinal);
      case FLOAT -> Float.floatToIntBits(holder.getFloat(ordinal) + 0.0f);
      case DOUBLE -> Double.doubleToLongBits(holder.getDouble(ordinal) + 0.0);
      case LONG, OBJECT ->
          type instanceof DecimalType decimal
              ? holder.getDecimal(ordinal, decimal.precision(), decimal.scale()).toUnscaledLong()
              : holder.getLong(ordinal);
    };
  }

  private Object scalar(long key) {
    return switch (layout) {
      case BOOLEAN -> key != 0;
      case BYTE -> (byte) key;
      case SHORT -> (short) key;
      case INT -> (int) key;
      case FLOAT -> Float.intBitsToFloat((int) key);
      case DOUBLE -> Double.longBitsToDouble(key);
      case LONG ->
          type instanceof DecimalType decimal
              ? Decimal.createUnsafe(key, decimal.precision(), decimal.scale())
              : (Object) key;
      case OBJECT ->
          UTF8String.fromBytes(ByteBuffer.allocate(Long.BYTES).putLong(key).array(), 0, (byte) key);
    };
  }

  private static UnsafeProjection projection(List<? extends Expression> values) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.<Expression>seq(values));
    projection.initialize(TaskContext.getPartitionId());
    return projection;
  }
}
