package dev.sash.function.aggregate;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.shim.major.Collations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapEntries;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Turns values that GROUP BY calls equal into values that are equal byte for byte. */
public final class GroupingKeys {
  private GroupingKeys() {}

  /** Floats are normalised, and a collated string gives way to its sort key, at any depth. */
  public static Expression of(Expression value) {
    DataType type = value.dataType();
    if (Collations.isBinaryStable(type)) {
      return Columns.normalized(value);
    } else if (type instanceof StringType) {
      return Collations.key(value);
    } else if (type instanceof StructType struct) {
      return ofStruct(value, struct);
    } else if (type instanceof ArrayType array) {
      return ofArray(value, array);
    }
    return type instanceof MapType ? of(new MapEntries(value)) : value;
  }

  private static Expression ofStruct(Expression value, StructType type) {
    List<Expression> namesAndKeys = new ArrayList<>();
    for (int field = 0; field < type.size(); field++) {
      namesAndKeys.add(Literal.create("field" + field, DataTypes.StringType));
      namesAndKeys.add(of(new GetStructField(value, field, Option.empty())));
    }
    return Projections.when(
        Optional.of(new IsNotNull(value)), new CreateNamedStruct(Scala.seq(namesAndKeys)));
  }

  private static Expression ofArray(Expression value, ArrayType type) {
    NamedLambdaVariable element =
        new NamedLambdaVariable(
            "element",
            type.elementType(),
            type.containsNull(),
            NamedExpression.newExprId(),
            new AtomicReference<>());
    return new ArrayTransform(
        value, new LambdaFunction(of(element), Scala.<NamedExpression>seqOf(element), false));
  }
}
