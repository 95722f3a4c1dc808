package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.over.call.VaryingOffset;
import dev.sash.over.frame.RowOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseGroupingSets;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Lag;
import org.apache.spark.sql.catalyst.expressions.Lead;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.UnspecifiedFrame$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import scala.Option;

/** Prepares the offsets that are expressions of the row. */
final class VaryingOffsets {
  private VaryingOffsets() {}

  /** LAG, LEAD or NTH_VALUE as a function of Sash's, if Spark would refuse its offset. */
  static WindowExpression inFunction(WindowExpression call) {
    Expression function = call.windowFunction();
    if (!(function instanceof Lag || function instanceof Lead || function instanceof NthValue)
        || function.children().apply(1).foldable()) {
      return call;
    }
    List<Expression> arguments = new ArrayList<>(Scala.list(function.children()));
    Expression offset = arguments.set(1, Literal.create(1, DataTypes.IntegerType));
    boolean isRelative = !(function instanceof NthValue);
    WindowSpecDefinition window = call.windowSpec();
    if (!offset.resolved()
        || !(offset.dataType() instanceof IntegralType)
        || !function.withNewChildren(Scala.seq(arguments)).resolved()) {
      // Spark has made a frame of the offset, and would refuse it once a cast is added to that.
      return isRelative
          ? new WindowExpression(
              function, ResolveFrames.withFrame(window, UnspecifiedFrame$.MODULE$))
          : call;
    }
    Expression value = arguments.get(0);
    boolean hasDefault = isRelative && !(arguments.get(2).dataType() instanceof NullType);
    VaryingOffset varying =
        new VaryingOffset(
            VaryingOffset.Name.valueOf(function.prettyName().toUpperCase(Locale.ROOT)),
            value,
            asLong(offset),
            hasDefault ? arguments.get(2) : Literal.create(null, value.dataType()),
            ((OffsetWindowFunction) function).ignoreNulls());
    WindowFrame whole =
        new SpecifiedWindowFrame(
            RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, UnboundedFollowing$.MODULE$);
    return new WindowExpression(
        varying.toAggregateExpression(),
        isRelative ? ResolveFrames.withFrame(window, whole) : window);
  }

  /**
   * Undoes Spark's cast of a long to an int, which may wrap around. A cast also makes Spark compute
   * a column of an outer query below the window, where it is allowed.
   */
  private static Expression asLong(Expression offset) {
    Expression given =
        offset instanceof Cast cast
                && cast.child().dataType() instanceof IntegralType
                && cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
            ? cast.child()
            : offset;
    return new Cast(given, DataTypes.LongType, Option.empty());
  }

  /**
   * Spark gives LAG the nulls of a ROLLUP's subtotals, but does not look into an aggregate for
   * that. So a call is no aggregate expression once the select list is resolved: from then on,
   * Spark may resolve the last group and expand them all in one pass.
   */
  static LogicalPlan openToGroupingSets(LogicalPlan operator) {
    boolean bare =
        operator instanceof Aggregate aggregate
            && hasGroupingSets(aggregate)
            && aggregate.aggregateExpressions().forall(column -> ((Expression) column).resolved());
    return operator.transformExpressions(
        Scala.rule(part -> part instanceof WindowExpression call ? inForm(call, bare) : part));
  }

  private static Expression inForm(WindowExpression call, boolean bare) {
    if (bare
        && call.windowFunction() instanceof AggregateExpression wrapper
        && wrapper.aggregateFunction() instanceof VaryingOffset function) {
      return new WindowExpression(function, call.windowSpec());
    }
    return !bare && call.windowFunction() instanceof VaryingOffset function
        ? new WindowExpression(function.toAggregateExpression(), call.windowSpec())
        : call;
  }

  private static boolean hasGroupingSets(Aggregate aggregate) {
    return aggregate.groupingExpressions().exists(BaseGroupingSets.class::isInstance);
  }

  /**
   * Spark moves a window's arguments out of an aggregation whole, but its frame column by column.
   * So a group that is an expression goes as an aggregate of itself.
   */
  static LogicalPlan overGroups(Aggregate aggregate) {
    return aggregate.transformExpressions(
        Scala.rule(
            part ->
                part instanceof RowOffset && part.resolved()
                    ? part.mapChildren(distance -> overGroups(distance, aggregate))
                    : part));
  }

  private static Expression overGroups(Expression part, Aggregate aggregate) {
    if (part instanceof AggregateExpression || part.children().isEmpty()) {
      return part;
    }
    return groupsOf(aggregate).anyMatch(group -> group.resolved() && part.semanticEquals(group))
        ? new First(part, false).toAggregateExpression()
        : part.mapChildren(child -> overGroups(child, aggregate));
  }

  /**
   * GROUP BY may still name a column of the result, as Spark resolves that last. With ROLLUP and
   * its kin, Spark itself replaces each group by a column.
   */
  private static Stream<Expression> groupsOf(Aggregate aggregate) {
    if (hasGroupingSets(aggregate)) {
      return Stream.empty();
    }
    return Stream.concat(
        Scala.list(aggregate.groupingExpressions()).stream(),
        Scala.list(aggregate.aggregateExpressions()).stream()
            .map(Columns::value)
            .filter(value -> !value.exists(AggregateExpression.class::isInstance)));
  }

  /**
   * Computes the offsets of frames below their window, as Spark does for arguments. There they may
   * hold a subquery, a Python function or a SQL function's parameter. So too for the arguments of a
   * call that was open to grouping sets, which Spark has left in place.
   */
  static LogicalPlan computedBelow(Window window) {
    Map<Expression, Alias> computed = new LinkedHashMap<>();
    UnaryOperator<Expression> column =
        value -> computed.computeIfAbsent(value.canonicalized(), key -> named(value)).toAttribute();
    LogicalPlan reading = window.transformExpressions(Scala.rule(part -> reading(part, column)));
    if (computed.isEmpty()) {
      return window;
    }
    LogicalPlan below =
        new Project(
            Columns.<NamedExpression>concat(Scala.list(window.child().output()), computed.values()),
            window.child());
    return new Project(
        Scala.<NamedExpression>seq(Scala.list(window.output())),
        reading.withNewChildren(Scala.seqOf(below)));
  }

  private static Expression reading(Expression part, UnaryOperator<Expression> column) {
    if (part instanceof VaryingOffset) {
      return part.mapChildren(
          argument ->
              argument instanceof NamedExpression || argument.foldable()
                  ? argument
                  : column.apply(argument));
    }
    return part instanceof RowOffset offset && !(offset.distance() instanceof Attribute)
        ? part.mapChildren(column::apply)
        : part;
  }

  private static Alias named(Expression value) {
    return Columns.alias(value, RunsWindows.text(value), Metadata.empty());
  }
}
