package dev.sash.pattern.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaLogicalPlan;
import dev.sash.pattern.engine.Clause;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnaryNode;
import scala.Option;
import scala.collection.immutable.Seq;

/** A MATCH_RECOGNIZE as parsed, until {@link ResolvePatterns} replaces it. */
public final class UnresolvedPattern extends JavaLogicalPlan implements UnaryNode {
  /**
   * What the expressions refer to, and are called.
   *
   * @param sets the variables that each variable or subset stands for
   */
  public record Names(Map<String, List<String>> sets, List<String> measures)
      implements Serializable {}

  final Clause clause;
  final Names names;
  final Seq<Expression> keys;
  final Seq<SortOrder> order;
  final Seq<Expression> measures;
  final Option<Expression> within;
  final Seq<Expression> conditions;
  private final LogicalPlan child;

  public UnresolvedPattern(
      Clause clause,
      Names names,
      Seq<Expression> keys,
      Seq<SortOrder> order,
      Seq<Expression> measures,
      Option<Expression> within,
      Seq<Expression> conditions,
      LogicalPlan child) {
    super(clause, names, keys, order, measures, within, conditions, child);
    this.clause = clause;
    this.names = names;
    this.keys = keys;
    this.order = order;
    this.measures = measures;
    this.within = within;
    this.conditions = conditions;
    this.child = child;
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  public LogicalPlan child() {
    return child;
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seqOf();
  }

  @Override
  public ExpressionSet validConstraints() {
    return child.constraints();
  }

  @Override
  public LogicalPlan withNewChildInternal(LogicalPlan newChild) {
    return new UnresolvedPattern(
        clause, names, keys, order, measures, within, conditions, newChild);
  }
}
