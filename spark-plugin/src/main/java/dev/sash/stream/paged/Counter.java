package dev.sash.stream.paged;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A stored number, which starts at zero. */
public final class Counter implements Cell {
  public long value;

  @Override
  public DataType type() {
    return DataTypes.LongType;
  }

  @Override
  public void load(@Nullable Object stored) {
    value = stored == null ? 0 : (Long) stored;
  }

  @Override
  public Object save() {
    return value;
  }
}
