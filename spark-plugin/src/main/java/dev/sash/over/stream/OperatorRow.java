package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.over.call.Call;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The fields of the rows that one window holds. The time comes first, and each value once. */
final class OperatorRow {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z]\\w*");

  private final List<Expression> values = new ArrayList<>();

  OperatorRow(Expression time) {
    values.add(time);
  }

  int size() {
    return values.size();
  }

  List<Expression> values() {
    return values;
  }

  /** The field that holds a value, which is added if there is none. */
  BoundReference field(Expression value) {
    int ordinal = 0;
    while (ordinal < values.size() && !values.get(ordinal).semanticEquals(value)) {
      ordinal++;
    }
    if (ordinal == values.size()) {
      values.add(value);
    }
    return new BoundReference(ordinal, value.dataType(), true);
  }

  /** An argument, over these fields. */
  Expression argument(Expression value) {
    if (value instanceof SortOrder order) {
      return new SortOrder(
          argument(order.child()), order.direction(), order.nullOrdering(), Scala.seqOf());
    }
    return value instanceof Literal ? value : field(value);
  }

  /** DISTINCT needs a field to compare, even if all its arguments are constants. */
  Expression function(Call call) {
    List<Expression> arguments = new ArrayList<>();
    for (Expression given : call.arguments()) {
      boolean compared = arguments.isEmpty() && (call.distinct() || call.kind() == Kind.SET);
      arguments.add(compared ? field(given) : argument(given));
    }
    return call.function().withNewChildren(Scala.seq(arguments));
  }

  /** Columns keep their names where they can, for those who read the state. */
  StructType type() {
    StructType type = new StructType().add("time", DataTypes.TimestampType);
    Set<String> taken = new HashSet<>(Set.of("time"));
    for (Expression value : values.subList(1, values.size())) {
      String name = value instanceof Attribute column ? column.name().toLowerCase(Locale.ROOT) : "";
      boolean kept = PLAIN_NAME.matcher(name).matches() && taken.add(name);
      type = type.add(kept ? name : "_" + type.size(), value.dataType());
    }
    return type.asNullable();
  }
}
