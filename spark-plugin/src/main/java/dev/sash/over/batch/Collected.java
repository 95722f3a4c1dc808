package dev.sash.over.batch;

import dev.sash.catalyst.shim.major.Collations;
import dev.sash.column.ValueLayout;
import dev.sash.function.Kind;
import dev.sash.function.Traits;
import dev.sash.over.call.Call;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.UserDefinedType;

/** Which values Spark's collecting functions take, and which of them they tell apart. */
public final class Collected {
  private static final Expression DOUBLE = new BoundReference(0, DataTypes.DoubleType, false);

  // Before 4.2 these compare boxed floats, so they keep every NaN or part the zeros.
  private static final boolean SETS_NORMALIZE =
      ((ArrayData) evaluate(new CollectSet(DOUBLE), Double.NaN, Double.NaN, 0.0, -0.0))
              .numElements()
          == 2;
  private static final boolean MODES_NORMALIZE =
      evaluate(new Mode(DOUBLE), -0.0, -0.0, 0.0, 0.0, 1, 1, 1).equals(0.0);

  private Collected() {}

  /** Whether it is COLLECT_SET, and its elements are those of SELECT DISTINCT. */
  public static boolean isSqlSet(Expression function) {
    return Traits.of(function).kind() == Kind.SET && groupsLikeSql(function);
  }

  /** Whether it is MODE, and counts the groups of a GROUP BY. */
  public static boolean isSqlMode(Expression function) {
    return Traits.of(function).kind() == Kind.MODE && groupsLikeSql(function);
  }

  /** Whether the function's values are equal just where GROUP BY's are. */
  private static boolean groupsLikeSql(Expression function) {
    DataType type = function.children().head().dataType();
    boolean isMode = Traits.of(function).kind() == Kind.MODE;
    if (ValueLayout.of(type).isFloatingPoint()) {
      return isMode ? MODES_NORMALIZE : SETS_NORMALIZE;
    }
    return RowOrdering.isOrderable(type)
        && Collations.isBinaryStable(type)
        && !type.existsRecursively(
            part ->
                part instanceof FloatType
                    || part instanceof DoubleType
                    || part instanceof UserDefinedType<?>
                    // MODE compares byte arrays by identity.
                    || (part instanceof BinaryType && isMode));
  }

  /** Whether a collection has RESPECT NULLS. */
  public static boolean keepsNulls(Expression function) {
    return ((ArrayType) function.dataType()).containsNull();
  }

  /** An expression that is null in the rows which a collection leaves out. */
  static Expression marker(Call call) {
    return keepsNulls(call.function()) ? Literal.TrueLiteral() : call.arguments().get(0);
  }

  private static <T> Object evaluate(TypedImperativeAggregate<T> function, double... values) {
    T buffer = function.createAggregationBuffer();
    for (double value : values) {
      buffer = function.update(buffer, new GenericInternalRow(new Object[] {value}));
    }
    return function.eval(buffer);
  }
}
