package dev.sash.join.asof;

import dev.sash.catalyst.Scala;
import dev.sash.join.condition.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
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

  /** The keys to order by. Columns that differ in each run decide only where all others agree. */
  static List<Expression> of(List<Attribute> columns, LogicalPlan right) {
    Set<ExprId> changing = new HashSet<>();
    addChanging(right, changing);
    Map<Boolean, List<Attribute>> parts =
        columns.stream()
            .collect(Collectors.partitioningBy(column -> changing.contains(column.exprId())));
    return parts.getOrDefault(true, List.of()).isEmpty()
        ? List.of(hash(columns))
        : List.of(
            hash(parts.getOrDefault(false, List.of())), hash(parts.getOrDefault(true, List.of())));
  }

  /** Finds the columns that come from a value such as uuid() or current_timestamp(). */
  private static void addChanging(LogicalPlan operator, Set<ExprId> changing) {
    for (LogicalPlan child : Scala.list(operator.children())) {
      addChanging(child, changing);
      for (int index = 0; operator instanceof Union && index < child.output().size(); index++) {
        if (changing.contains(child.output().apply(index).exprId())) {
          changing.add(operator.output().apply(index).exprId());
        }
      }
    }
    for (Expression value : Scala.list(operator.expressions())) {
      if (value instanceof Alias column
          && (!value.deterministic()
              || value.containsPattern(TreePattern.CURRENT_LIKE())
              || value.references().exists(input -> changing.contains(input.exprId())))) {
        changing.add(column.exprId());
      }
    }
  }

  private static Expression hash(List<Attribute> columns) {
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
