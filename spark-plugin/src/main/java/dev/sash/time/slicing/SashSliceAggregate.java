package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaLogicalPlan;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.AggUtils;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * The first half of an aggregation: its rows are groups with their aggregation buffers, and a group
 * may come more than once. Spark's own partial aggregation runs it.
 */
public final class SashSliceAggregate extends JavaLogicalPlan {

  private final Seq<NamedExpression> groups;
  private final Seq<AggregateFunction> functions;
  private final Seq<Expression> filters;
  private final Seq<Attribute> buffers;

  /** Functions and filters come apart, as Spark allows AggregateExpression only in its nodes. */
  public SashSliceAggregate(
      Seq<NamedExpression> groups,
      Seq<AggregateFunction> functions,
      Seq<Expression> filters,
      Seq<Attribute> buffers,
      LogicalPlan child) {
    super(groups, functions, filters, buffers, child);
    this.groups = groups;
    this.functions = functions;
    this.filters = filters;
    this.buffers = buffers;
  }

  static SashSliceAggregate of(
      List<NamedExpression> groups, List<AggregateExpression> aggregates, LogicalPlan child) {
    Seq<AggregateExpression> all = Scala.seq(aggregates);
    return new SashSliceAggregate(
        Scala.seq(groups),
        Scala.mapped(all, AggregateExpression::aggregateFunction),
        Scala.mapped(all, each -> Scala.optional(each.filter()).orElse(Literal.TrueLiteral())),
        Scala.seq(freshBuffers(aggregates)),
        child);
  }

  /** A function's own buffer columns change their identity whenever Catalyst copies it. */
  static List<Attribute> freshBuffers(List<AggregateExpression> aggregates) {
    return aggregates.stream()
        .flatMap(each -> Scala.list(each.aggregateFunction().aggBufferAttributes()).stream())
        .map(buffer -> Columns.fresh(buffer.name(), buffer.dataType(), buffer.nullable()))
        .toList();
  }

  /** The partial aggregation that Spark would choose, which gives the groups and the buffers. */
  static SparkPlan partialAggregation(
      Seq<NamedExpression> groups, Seq<AggregateExpression> aggregates, SparkPlan rows) {
    // Spark's plan for a batch need not start with one, but its plan for a stream always does.
    SparkPlan operator =
        AggUtils.planStreamingAggregation(groups, aggregates, Scala.seqOf(), 2, rows).head();
    while (!operator.children().head().equals(rows)) {
      operator = operator.children().head();
    }
    return operator;
  }

  SparkPlan plan(SparkPlan rows) {
    Seq<NamedExpression> normalised =
        Scala.mapped(
            groups,
            group -> Columns.as(group.toAttribute(), Columns.normalized(Columns.value(group))));
    List<AggregateExpression> aggregates =
        IntStream.range(0, functions.size()).mapToObj(this::aggregate).toList();
    SparkPlan partial = partialAggregation(normalised, Scala.seq(aggregates), rows);
    return new ProjectExec(renamed(partial.output(), output()), partial);
  }

  /** Each column under the identity of the one in its place. */
  static Seq<NamedExpression> renamed(Seq<Attribute> columns, Seq<Attribute> identities) {
    Iterator<Attribute> values = Scala.list(columns).iterator();
    return Scala.mapped(identities, identity -> Columns.as(identity, values.next()));
  }

  private AggregateExpression aggregate(int index) {
    Expression filter = filters.apply(index);
    return new AggregateExpression(
        functions.apply(index),
        Partial$.MODULE$,
        false,
        filter.equals(Literal.TrueLiteral()) ? Option.empty() : Option.apply(filter),
        NamedExpression.newExprId());
  }

  List<Attribute> buffers() {
    return Scala.list(buffers);
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(
        Scala.list(Scala.mapped(groups, NamedExpression::toAttribute)), buffers());
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(buffers);
  }
}
