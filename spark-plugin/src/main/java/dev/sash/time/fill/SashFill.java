package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.filter.PushKeyFilters;
import dev.sash.catalyst.node.JavaLogicalPlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/** Adds each key's empty windows to a batch's rows. Their other columns are null. */
public final class SashFill extends JavaLogicalPlan implements PushKeyFilters.Keyed {

  private final Fill fill;
  private final Seq<Attribute> order;
  private final LogicalPlan child;

  /** The order is the keys, then the window's start and its end. */
  public SashFill(Fill fill, Seq<Attribute> order, LogicalPlan child) {
    super(fill, order, child);
    this.fill = fill;
    this.order = order;
    this.child = child;
  }

  static List<Attribute> keys(Seq<Attribute> order) {
    return Scala.list(order).subList(0, order.size() - 2);
  }

  static Seq<Attribute> output(Seq<Attribute> order, Seq<Attribute> input) {
    AttributeSet kept = Columns.set(order);
    return Scala.mapped(
        input, column -> kept.contains(column) ? column : column.withNullability(true));
  }

  @Override
  public boolean mayOmitKeys() {
    return false;
  }

  @Override
  public Map<ExprId, Attribute> keyInputs() {
    return keys(order).stream()
        .collect(Collectors.toMap(Attribute::exprId, key -> key, (key, same) -> key));
  }

  @Override
  public Seq<Attribute> output() {
    return output(order, child.output());
  }

  /** Two rows can make millions, so the size of the input says nothing. */
  @Override
  public Statistics stats() {
    return new Statistics(
        BigInt.apply(conf().defaultSizeInBytes()),
        Option.empty(),
        AttributeMap$.MODULE$.empty(),
        false);
  }

  /** Plans it. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return plan instanceof SashFill node
          ? Scala.seqOf(new SashFillExec(node.fill, node.order, planLater(node.child)))
          : Scala.seqOf();
    }
  }
}
