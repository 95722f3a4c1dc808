package dev.sash.over.batch;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ValueLayout;
import dev.sash.over.call.Call;
import dev.sash.over.frame.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;
import scala.collection.immutable.Seq;

/**
 * The fields in which an operator's calls leave their values, and its result expressions on them.
 * Calls with the same frame and algorithm get consecutive fields.
 */
final class ResultFields {
  /** Calls that are evaluated together. */
  record Group(Frame frame, Algorithm algorithm) {}

  private static final TreeNodeTag<Boolean> UNSCALED_COPY = new TreeNodeTag<>("sash.unscaledCopy");

  private final Map<Group, List<Call>> groups = new LinkedHashMap<>();
  private final List<DataType> types = new ArrayList<>();
  private final List<Expression> expressions = new ArrayList<>();

  ResultFields(List<NamedExpression> named, Seq<Attribute> input) {
    for (Call call : Call.in(named)) {
      Group group = new Group(call.frame(), Algorithm.choose(call).orElseThrow());
      groups.computeIfAbsent(group, key -> new ArrayList<>()).add(call);
    }
    Map<Expression, Expression> values = new HashMap<>();
    groups.forEach(
        (group, calls) ->
            calls.forEach(
                call ->
                    values.put(Call.identity(call.window()), addField(call, group, input.size()))));
    for (NamedExpression result : named) {
      Expression read =
          ((Expression) result)
              .transform(
                  Scala.rule(
                      node ->
                          node instanceof WindowExpression window
                              ? values.getOrDefault(Call.identity(window), node)
                              : node));
      expressions.add(Projections.bind(read, input));
    }
  }

  Map<Group, List<Call>> groups() {
    return groups;
  }

  List<DataType> types() {
    return types;
  }

  /** The new columns, bound to an input row joined with a row of these fields. */
  List<Expression> expressions() {
    return expressions;
  }

  /** Whether it only restores a row's decimal, which cannot overflow as a sum of Spark's can. */
  static boolean isUnscaledCopy(MakeDecimal decimal) {
    return decimal.getTagValue(UNSCALED_COPY).isDefined();
  }

  private Expression addField(Call call, Group group, int inputFields) {
    DataType type = call.window().dataType();
    int ordinal = inputFields + types.size();
    if (group.algorithm().selectsRow()
        && type instanceof DecimalType decimal
        && ValueLayout.isSmallDecimal(type)) {
      types.add(DataTypes.LongType);
      Expression unscaled = new BoundReference(ordinal, DataTypes.LongType, true);
      Expression copy = new MakeDecimal(unscaled, decimal.precision(), decimal.scale(), true);
      copy.setTagValue(UNSCALED_COPY, true);
      return copy;
    }
    types.add(type instanceof UserDefinedType<?> user ? user.sqlType() : type);
    return new BoundReference(ordinal, type, call.window().nullable());
  }
}
