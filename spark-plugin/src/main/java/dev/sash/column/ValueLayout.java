package dev.sash.column;

import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** How a type's values lie in a row, which decides whether they can be handled as longs. */
public enum ValueLayout {
  BOOLEAN(Byte.SIZE),
  BYTE(Byte.SIZE),
  SHORT(Short.SIZE),
  INT(Integer.SIZE),
  /** Small decimals too, by their unscaled value. */
  LONG(Long.SIZE),
  FLOAT(Float.SIZE),
  DOUBLE(Double.SIZE),
  OBJECT(Long.SIZE);

  private static final boolean LITTLE_ENDIAN =
      ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

  private final int bits;

  ValueLayout(int bits) {
    this.bits = bits;
  }

  public static ValueLayout of(DataType type) {
    if (isSmallDecimal(type)) {
      return LONG;
    }
    return switch (CodeGenerator.javaType(type)) {
      case "boolean" -> BOOLEAN;
      case "byte" -> BYTE;
      case "short" -> SHORT;
      case "int" -> INT;
      case "long" -> LONG;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      default -> OBJECT;
    };
  }

  public static boolean isSmallDecimal(DataType type) {
    return type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS();
  }

  /** Takes a value out of its eight-byte slot in an unsafe row, and extends its sign. */
  public long fromSlot(long slot) {
    return (LITTLE_ENDIAN ? slot << -bits : slot) >> -bits;
  }

  public long toSlot(long value) {
    return LITTLE_ENDIAN ? value & -1L >>> -bits : value << -bits;
  }

  public double asDouble(long word) {
    if (this == DOUBLE) {
      return Double.longBitsToDouble(word);
    }
    return this == FLOAT ? Float.intBitsToFloat((int) word) : (double) word;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  /** A long that orders as Spark orders the value: the zeros are equal, and NaN is the greatest. */
  public long ordered(long word) {
    if (!isFloatingPoint()) {
      return word;
    }
    double value = this == FLOAT ? Float.intBitsToFloat((int) word) : Double.longBitsToDouble(word);
    return sortable(Double.doubleToLongBits(value + 0.0));
  }

  /** Turns a double's bits into a long with the same order, and back. */
  public static long sortable(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
