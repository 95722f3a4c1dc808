package dev.sash.catalyst.expression;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Struct expressions, with which Spark's object operators can work on internal rows. */
public final class Structs {
  private Structs() {}

  public static Expression of(List<String> names, List<? extends Expression> values) {
    List<Expression> children = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      children.add(new Literal(UTF8String.fromString(names.get(index)), DataTypes.StringType));
      children.add(values.get(index));
    }
    return new CreateNamedStruct(Scala.seq(children));
  }

  public static Expression of(List<Attribute> columns) {
    return of(columns.stream().map(Attribute::name).toList(), columns);
  }

  public static Expression field(Expression struct, int ordinal) {
    return new GetStructField(struct, ordinal, Option.empty());
  }
}
