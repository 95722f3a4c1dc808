package dev.sash.join.condition;

import dev.sash.catalyst.expression.Columns;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.ToUnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.V2Aggregator;
import org.apache.spark.sql.catalyst.expressions.objects.InvokeLike;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;

/** What may be evaluated on rows that join nothing, where Spark would not evaluate it. */
public final class Safety {
  private static final List<Class<?>> NEVER_FAIL =
      List.of(
          Attribute.class,
          Literal.class,
          GetStructField.class,
          CreateNamedStruct.class,
          And.class,
          Or.class,
          Not.class,
          BinaryComparison.class,
          In.class,
          InSet.class,
          IsNull.class,
          IsNotNull.class,
          IsNaN.class,
          If.class,
          CaseWhen.class,
          Coalesce.class,
          Least.class,
          Greatest.class,
          StartsWith.class,
          EndsWith.class,
          Contains.class,
          Upper.class,
          Lower.class,
          Length.class,
          Substring.class,
          UnscaledValue.class,
          KnownFloatingPointNormalized.class,
          NormalizeNaNAndZero.class,
          DateAdd.class,
          DateSub.class,
          DateDiff.class,
          UnixDate.class,
          UnixSeconds.class,
          UnixMillis.class,
          UnixMicros.class,
          CurrentDate.class,
          CurrentTimestamp.class);

  private Safety() {}

  /** Whether it is Spark's own, and has no effect but its value or its error. */
  public static boolean isPure(Expression value) {
    return value.deterministic() && Columns.descendants(value).allMatch(Safety::isBuiltIn);
  }

  /** Dates and times are taken to lie within 290,000 years, where they convert to each other. */
  public static boolean cannotFail(Expression value) {
    return Columns.descendants(value).allMatch(Safety::neverFails);
  }

  /** Whether a sum or a difference of whole numbers never wraps around: it fits, or it fails. */
  static boolean isExact(BinaryArithmetic sum) {
    return sum.dataType() instanceof IntegralType
        && (sum.evalMode().equals(EvalMode.ANSI()) || fits(sum));
  }

  public static boolean wraps(Expression value) {
    return value instanceof Subtract difference
        && difference.dataType() instanceof IntegralType
        && !isExact(difference);
  }

  public static boolean isBuiltIn(Expression part) {
    if (part instanceof StaticInvoke call) {
      return call.staticObject().getName().startsWith("org.apache.spark.");
    }
    return part.getClass().getName().startsWith("org.apache.spark.sql.catalyst.")
        && !(part instanceof UserDefinedExpression
            || part instanceof InvokeLike
            || part instanceof ApplyFunctionExpression
            || part instanceof V2Aggregator<?, ?>
            || part instanceof PythonFuncExpression
            || part instanceof PlanExpression<?>
            || part instanceof OuterReference);
  }

  private static boolean neverFails(Expression part) {
    if (part instanceof Cast cast) {
      return neverFails(
          cast.child().dataType(), cast.dataType(), cast.evalMode().equals(EvalMode.ANSI()));
    } else if (part instanceof Add || part instanceof Subtract || part instanceof Multiply) {
      BinaryArithmetic arithmetic = (BinaryArithmetic) part;
      DataType type = part.dataType();
      return type instanceof DoubleType
          || type instanceof FloatType
          || fits(arithmetic)
          || (type instanceof IntegralType && arithmetic.evalMode().equals(EvalMode.LEGACY()));
    }
    return isSeconds(part) || NEVER_FAIL.stream().anyMatch(type -> type.isInstance(part));
  }

  private static boolean neverFails(DataType from, DataType to, boolean ansi) {
    if (from instanceof DatetimeType) {
      return to instanceof DatetimeType
          || to instanceof LongType
          || to instanceof DoubleType
          || to instanceof StringType;
    }
    return Cast.canUpCast(from, to)
        || (from instanceof NumericType && to instanceof DoubleType)
        || (!ansi
            && (from instanceof NumericType || from instanceof StringType)
            && (to instanceof NumericType
                || (from instanceof StringType && to instanceof DatetimeType)));
  }

  private static boolean fits(BinaryArithmetic sum) {
    return !(sum instanceof Multiply) && isSmall(sum.left()) && isSmall(sum.right());
  }

  /** A BIGINT that is far from the ends of its type. */
  private static boolean isSmall(Expression value) {
    if (!(value.dataType() instanceof LongType)) {
      return false;
    } else if (value instanceof Cast cast) {
      DataType from = cast.child().dataType();
      return from instanceof TimestampType
          || (from instanceof IntegralType && !(from instanceof LongType));
    } else if (value instanceof Literal literal) {
      return literal.value() instanceof Long number && Math.abs((double) number) < Bound.FARTHEST;
    }
    return isSeconds(value) || value instanceof UnixSeconds || value instanceof UnixMillis;
  }

  private static boolean isSeconds(Expression value) {
    return (value instanceof UnixTimestamp || value instanceof ToUnixTimestamp)
        && value.children().head().dataType() instanceof DatetimeType;
  }
}
