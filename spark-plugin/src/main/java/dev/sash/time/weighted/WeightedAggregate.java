package dev.sash.time.weighted;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.SplitAggregate;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.node.JavaExpression;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.major.LogicalNodes;
import dev.sash.time.groups.Neighbours;
import dev.sash.time.groups.TracedWindow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.collection.immutable.Seq;

/**
 * Takes one aggregation apart. Below it each reading meets the one before it in its window, and
 * above it each window meets the nearest readings of its key.
 */
final class WeightedAggregate extends SplitAggregate {
  private final TracedWindow<TumblingCall> traced;
  private final Attribute window;
  private final WeightedMean firstCall;

  /** The groups that are computed from the window, as that is above the aggregation. */
  private final List<NamedExpression> ofWindow = new ArrayList<>();

  private final List<NamedExpression> seriesKeys = new ArrayList<>();
  private final Map<Expression, Readings> readings = new LinkedHashMap<>();

  /** A stream closes windows in the order of their ends. */
  private final NamedExpression end;

  private final Neighbours windows;

  /** The call takes the blame for what is wrong with the groups. */
  WeightedAggregate(Aggregate written, TracedWindow<TumblingCall> traced, WeightedMean firstCall) {
    super(written);
    this.traced = traced;
    this.window = traced.column();
    this.firstCall = firstCall;
    this.end = Columns.named("_w0", Structs.field(window, 1));
    groupsOf(aggregate).forEach(this::addKey);
    keys.forEach(this::classify);
    this.windows = new Neighbours(keyColumns(), List.of(end.toAttribute()));
  }

  private void classify(NamedExpression key) {
    Expression group = Columns.value(key);
    if (traced.isReadBy(group)) {
      Expression value =
          traced
              .ofWindowAlone(group)
              .orElseThrow(
                  () ->
                      firstCall.refusal(
                          "cannot have the group %s, which reads both the window and the row. Compute it in an outer query."
                              .formatted(group.sql())));
      ofWindow.add(Columns.as(key.toAttribute(), value));
    } else if (!RowOrdering.isOrderable(group.dataType()) || group instanceof JavaExpression) {
      throw firstCall.refusal(
          "cannot have the key %s. A key must be a value that can be sorted."
              .formatted(group.sql()));
    } else {
      seriesKeys.add(key);
    }
  }

  private List<Attribute> keyColumns() {
    return seriesKeys.stream().map(NamedExpression::toAttribute).toList();
  }

  /** Empty if the aggregation is not valid, which Spark then reports in its own words. */
  Optional<LogicalPlan> plan() {
    if (window.nullable()) {
      throw firstCall.refusal(
          "needs a window in every group, which an outer join or a grouping set may leave out. Aggregate in a subquery, and use its result.");
    } else if (traced.ofKeys(traced.call().grids(), seriesKeys).isEmpty()) {
      throw firstCall.refusal(
          "needs the windows of a key in one zone. Add the zone's column to the GROUP BY, or its whole expression if it is computed.");
    }
    Seq<NamedExpression> selectList = selectList();
    List<Attribute> groups = Scala.list(Columns.concat(keyColumns(), List.of(window)));
    LogicalPlan rows = Columns.added(seriesKeys, traced.rows());
    List<NamedExpression> summaries = new ArrayList<>();
    for (Readings each : readings.values()) {
      rows = each.joined(rows);
      summaries.addAll(each.summaries());
    }
    LogicalPlan summarised =
        LogicalNodes.aggregate(
            aggregate, Scala.seq(groups), Columns.concat(groups, aggregates, summaries), rows);
    LogicalPlan result =
        new Project(
            selectList,
            Columns.added(ofWindow, windows.over(Columns.added(List.of(end), summarised))));
    boolean isValid =
        result.missingInput().isEmpty()
            && readings.keySet().stream()
                .noneMatch(value -> value.exists(AggregateExpression.class::isInstance))
            && aggregates.stream()
                .noneMatch(column -> Columns.value(column).exists(WeightedMean.class::isInstance));
    return isValid ? Optional.of(result) : Optional.empty();
  }

  @Override
  protected Expression lifted(Expression part) {
    if (part instanceof AggregateExpression call
        && call.aggregateFunction() instanceof WeightedMean mean) {
      Expression time = timeOf(mean);
      return readings
          .computeIfAbsent(
              mean.value().canonicalized(),
              value -> new Readings(time, mean.value(), keyColumns(), window, windows))
          .mean(mean.method());
    }
    return part.foldable() ? part : super.lifted(part);
  }

  private Expression timeOf(WeightedMean call) {
    return traced
        .call()
        .asTime(call.time(), traced.defined(call.time()))
        .filter(time -> time.references().subsetOf(traced.rows().outputSet()))
        .orElseThrow(
            () ->
                call.refusal(
                    isCellOfPivot(call)
                        ? "cannot share a pivot with an aggregate whose result is not a number or a Boolean, such as a string. Give that aggregate a pivot of its own, and join the two."
                        : "must take the time of its window, %s, and not %s."
                            .formatted(
                                RunsWindows.text(traced.call().time()),
                                RunsWindows.text(call.time()))));
  }

  /** Spark writes such a pivot as one aggregation, and puts each argument under its cell's test. */
  private static boolean isCellOfPivot(WeightedMean call) {
    return call.time() instanceof If time
        && time.predicate() instanceof EqualNullSafe test
        && call.value() instanceof If value
        && value.predicate().semanticEquals(test);
  }
}
