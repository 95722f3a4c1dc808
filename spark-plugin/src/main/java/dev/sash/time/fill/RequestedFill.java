package dev.sash.time.fill;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.node.JavaLogicalPlan;
import dev.sash.time.column.Grids;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseGroupingSets;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.Seq;

/**
 * Marks the input of an aggregation that is to be filled, while Spark still adds the aggregates of
 * HAVING and ORDER BY to it. {@link RewriteFills} removes it.
 */
public final class RequestedFill extends JavaLogicalPlan {

  private final Fill fill;
  private final LogicalPlan child;

  /** The child's first column is the window. */
  public RequestedFill(Fill fill, LogicalPlan child) {
    super(fill, child);
    this.fill = fill;
    this.child = child;
  }

  /** The new input of the operator that has the call. */
  public static LogicalPlan under(
      LogicalPlan operator, FillRequest request, Grids grids, LogicalPlan rows) {
    RequestedFill marked = new RequestedFill(new Fill(request, grids), rows);
    if (!(operator instanceof Aggregate aggregate)
        || aggregate.groupingExpressions().exists(BaseGroupingSets.class::isInstance)) {
      throw marked.misplaced();
    }
    return marked;
  }

  RuntimeException misplaced() {
    return refusal(
        "A call that fills gaps must be a whole item of a GROUP BY, without ROLLUP, CUBE, GROUPING SETS, a pivot or a window function. Fill in a subquery, and use its result.");
  }

  RuntimeException refusal(String message) {
    return Errors.analysis(Condition.INVALID_QUERY, message, fill.origin());
  }

  Fill fill() {
    return fill;
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }
}
