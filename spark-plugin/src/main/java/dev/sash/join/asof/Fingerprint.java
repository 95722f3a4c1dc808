package dev.sash.join.asof;

import dev.sash.catalyst.Scala;
import dev.sash.join.condition.Values;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/**
 * Decides among right rows of one time. It reads all their columns, so the choice depends neither
 * on partitions nor on which columns a query selects, and a stream makes the choice that a table
 * makes.
 */
final class Fingerprint {
  /** Spark's hash passes over nulls, so this keeps (1, null) apart from (null, 1). */
  private static final Expression SEPARATOR = Values.number(0x5a5b_5c5d_5e5f_5051L);

  private Fingerprint() {}

  static Expression of(List<Attribute> columns) {
    List<Expression> parts = new ArrayList<>(List.of(SEPARATOR));
    for (Attribute column : columns) {
      DataType type = column.dataType();
      boolean isFlat =
          type instanceof NumericType
              || type instanceof DatetimeType
              || type instanceof BooleanType
              || type instanceof BinaryType
              || type.equals(DataTypes.StringType);
      if (isFlat || Cast.canCast(type, DataTypes.StringType)) {
        parts.addAll(
            List.of(
                isFlat ? column : new Cast(column, DataTypes.StringType, Option.apply("UTC")),
                SEPARATOR));
      }
    }
    return new XxHash64(Scala.seq(parts));
  }
}
