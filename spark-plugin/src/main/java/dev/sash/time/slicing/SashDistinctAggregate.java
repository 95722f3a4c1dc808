package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaLogicalPlan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.AggUtils;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * The end of an aggregation with DISTINCT, whose input has each value of a group once, with the
 * other aggregates' buffers. The last two steps of Spark's own plan for DISTINCT run it.
 */
public final class SashDistinctAggregate extends JavaLogicalPlan {

  private final Seq<Attribute> groups;
  private final Seq<Attribute> values;
  private final Seq<AggregateFunction> others;
  private final Seq<AggregateFunction> distinct;
  private final Seq<Attribute> results;
  private final LogicalPlan child;

  /**
   * Gives the groups and the results.
   *
   * @param results those of the others, then those of the distinct functions
   * @param child gives the groups, the values and the others' buffers, in that order
   */
  public SashDistinctAggregate(
      Seq<Attribute> groups,
      Seq<Attribute> values,
      Seq<AggregateFunction> others,
      Seq<AggregateFunction> distinct,
      Seq<Attribute> results,
      LogicalPlan child) {
    super(groups, values, others, distinct, results, child);
    this.groups = groups;
    this.values = values;
    this.others = others;
    this.distinct = distinct;
    this.results = results;
    this.child = child;
  }

  SparkPlan plan(SparkPlan rows) {
    Seq<AggregateExpression> merged =
        Scala.mapped(others, each -> each.toAggregateExpression(false, Option.empty()));
    Seq<AggregateExpression> ofValues =
        Scala.mapped(distinct, each -> each.toAggregateExpression(true, Option.empty()));
    Seq<Attribute> computed =
        Scala.mapped(
            Columns.<AggregateExpression>concat(Scala.list(merged), Scala.list(ofValues)),
            AggregateExpression::resultAttribute);
    SparkPlan last =
        AggUtils.planAggregateWithOneDistinct(
                Scala.seq(Scala.list(groups)),
                ofValues,
                merged,
                Scala.seq(Scala.list(values)),
                Scala.seq(Scala.list(values)),
                SashSliceAggregate.renamed(
                    Columns.concat(Scala.list(groups), Scala.list(computed)), output()),
                rows)
            .head();
    SparkPlan partial = last.children().head();
    SparkPlan input =
        new ProjectExec(
            SashSliceAggregate.renamed(rows.output(), partial.children().head().output()), rows);
    return last.withNewChildren(Scala.seqOf(partial.withNewChildren(Scala.seqOf(input))));
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(groups), Scala.list(results));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(results);
  }

  /** The buffers are read by position. */
  @Override
  public AttributeSet references() {
    return child.outputSet();
  }
}
