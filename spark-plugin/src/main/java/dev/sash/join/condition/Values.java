package dev.sash.join.condition;

import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.expression.Substitution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Small expressions that joins are built of. */
public final class Values {
  private Values() {}

  public static Expression nullOf(Expression like) {
    return new Literal(null, like.dataType());
  }

  public static boolean isNull(Expression value) {
    return value instanceof Literal literal && literal.value() == null;
  }

  public static Expression number(long value) {
    return new Literal(value, DataTypes.LongType);
  }

  public static Expression all(List<? extends Expression> tests) {
    return tests.stream()
        .map(Expression.class::cast)
        .reduce(And::new)
        .orElse(Literal.TrueLiteral());
  }

  /** The value where all the tests hold, and null elsewhere. */
  public static Expression when(List<? extends Expression> tests, Expression value) {
    return tests.isEmpty() ? value : new If(all(tests), value, nullOf(value));
  }

  public static Expression cast(Expression value, DataType type) {
    return value.dataType().equals(type)
        ? value
        : new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  public static Expression struct(List<? extends Expression> fields) {
    return Structs.of(
        IntStream.range(0, fields.size()).mapToObj(index -> "_" + index).toList(), fields);
  }

  /** An expression of these columns, on the fields of their {@link #struct} instead. */
  public static Expression onFields(Expression value, List<Attribute> columns, Expression struct) {
    Map<ExprId, Expression> fields = new HashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      fields.put(columns.get(index).exprId(), Structs.field(struct, index));
    }
    return Substitution.in(value, fields);
  }
}
