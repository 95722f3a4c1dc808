package dev.sash.join.condition;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** The least and the greatest value of a type. */
public final class Extremes {
  private Extremes() {}

  public static Optional<Expression> of(DataType type, boolean greatest) {
    if (type instanceof DecimalType decimal) {
      BigInteger nines = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
      BigDecimal value = new BigDecimal(greatest ? nines : nines.negate(), decimal.scale());
      return Optional.of(
          new Literal(Decimal.apply(value, decimal.precision(), decimal.scale()), type));
    } else if (type instanceof DoubleType || type instanceof FloatType) {
      double value = greatest ? Double.NaN : Double.NEGATIVE_INFINITY;
      return Optional.of(Values.cast(new Literal(value, DataTypes.DoubleType), type));
    }
    return isCounted(type)
        ? Optional.of(count(greatest ? most(type) : ~most(type), type))
        : Optional.empty();
  }

  /** Whether its values are whole numbers of some unit. */
  static boolean isCounted(DataType type) {
    return type instanceof IntegralType
        || type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  /** The greatest count of such a type. Its complement is the least. */
  public static long most(DataType type) {
    return Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize());
  }

  static Expression count(long count, DataType type) {
    Object value =
        switch (type.defaultSize()) {
          case Byte.BYTES -> Byte.valueOf((byte) count);
          case Short.BYTES -> Short.valueOf((short) count);
          case Integer.BYTES -> Integer.valueOf((int) count);
          default -> Long.valueOf(count);
        };
    return new Literal(value, type);
  }
}
