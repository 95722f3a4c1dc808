package dev.sash.operator;

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A window onto a table of values, one row at a time. Primitives lie unboxed in one array, each
 * beside a word that says whether it is null. It is public for generated code.
 *
 * <p>Spark's mutable rows have an object for each field, or reach memory in a way that keeps the
 * JIT compiler from combining reads.
 */
@SuppressWarnings("serial") // It never leaves its task.
public final class Slots extends GenericInternalRow {
  public static final int WORDS_PER_FIELD = 2;

  public final long[] words;
  private final @Nullable Object[] objects;
  private final int fields;
  private int first;

  public Slots(int rows, int fields) {
    this(new long[rows * fields * WORDS_PER_FIELD], new Object[rows * fields], fields);
  }

  private Slots(long[] words, @Nullable Object[] objects, int fields) {
    super(0);
    this.words = words;
    this.objects = objects;
    this.fields = fields;
  }

  /** Another window onto the same table, which stays on this row when this one moves. */
  public Slots view(int row) {
    return view(row, 0);
  }

  /** A view whose field 0 is this field of the row. */
  public Slots view(int row, int field) {
    Slots view = new Slots(words, objects, fields);
    view.first = row * fields + field;
    return view;
  }

  /** Copies all of another row's fields to this one's, from a field on. */
  public void copyFrom(Slots source, int field) {
    for (int each = 0; each < source.fields; each++) {
      int from = source.first + each;
      int to = first + field + each;
      words[to * WORDS_PER_FIELD] = source.words[from * WORDS_PER_FIELD];
      words[to * WORDS_PER_FIELD + 1] = source.words[from * WORDS_PER_FIELD + 1];
      if (source.objects[from] != null) {
        objects[to] = source.objects[from];
      }
    }
  }

  public Slots at(int row) {
    first = row * fields;
    return this;
  }

  @Override
  public int numFields() {
    return fields;
  }

  @Override
  public boolean isNullAt(int field) {
    return words[(first + field) * WORDS_PER_FIELD + 1] != 0;
  }

  @Override
  public void setNullAt(int field) {
    words[(first + field) * WORDS_PER_FIELD + 1] = 1;
  }

  @Override
  public @Nullable Object genericGet(int field) {
    return isNullAt(field) ? null : objects[first + field];
  }

  /** Not for primitives, which are read back only as their own setters left them. */
  @Override
  public void update(int field, @Nullable Object value) {
    objects[first + field] = value;
    words[(first + field) * WORDS_PER_FIELD + 1] = value == null ? 1 : 0;
  }

  @Override
  public long getLong(int field) {
    return words[(first + field) * WORDS_PER_FIELD];
  }

  @Override
  public void setLong(int field, long value) {
    int word = (first + field) * WORDS_PER_FIELD;
    words[word] = value;
    words[word + 1] = 0;
  }

  @Override
  public boolean getBoolean(int field) {
    return getLong(field) != 0;
  }

  @Override
  public void setBoolean(int field, boolean value) {
    setLong(field, value ? 1 : 0);
  }

  @Override
  public byte getByte(int field) {
    return (byte) getLong(field);
  }

  @Override
  public void setByte(int field, byte value) {
    setLong(field, value);
  }

  @Override
  public short getShort(int field) {
    return (short) getLong(field);
  }

  @Override
  public void setShort(int field, short value) {
    setLong(field, value);
  }

  @Override
  public int getInt(int field) {
    return (int) getLong(field);
  }

  @Override
  public void setInt(int field, int value) {
    setLong(field, value);
  }

  @Override
  public float getFloat(int field) {
    return Float.intBitsToFloat(getInt(field));
  }

  @Override
  public void setFloat(int field, float value) {
    setLong(field, Float.floatToRawIntBits(value));
  }

  @Override
  public double getDouble(int field) {
    return Double.longBitsToDouble(getLong(field));
  }

  @Override
  public void setDouble(int field, double value) {
    setLong(field, Double.doubleToRawLongBits(value));
  }
}
