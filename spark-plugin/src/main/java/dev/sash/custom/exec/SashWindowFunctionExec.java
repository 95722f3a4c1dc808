package dev.sash.custom.exec;

import dev.sash.api.Clock;
import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Orderings;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.Distributions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Runs a user-defined window in one pass over rows that are sorted by key and time. */
public final class SashWindowFunctionExec extends JavaUnaryExec implements RunsWindows {

  private final Program program;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;

  public SashWindowFunctionExec(
      Program program, Seq<Attribute> input, Seq<Attribute> output, SparkPlan child) {
    super(program, input, output, child);
    this.program = program;
    this.input = input;
    this.output = output;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, Metric.SPILL_SIZE);
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(
        program.key().isEmpty()
            ? AllTuples$.MODULE$
            : Distributions.clustered(Scala.seq(key()), child));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    List<Attribute> order = new ArrayList<>(key());
    if (program.clock() == Clock.EVENT_TIME) {
      order.addAll(Scala.list(input).subList(0, program.row().size()));
    }
    return Scala.<Seq<SortOrder>>seqOf(Scala.seq(Orderings.ascending(order)));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .execute()
        .mapPartitionsWithEvaluator(
            new BatchPass.Factory(
                program, schema(), metric(Metric.OUTPUT_ROWS), metric(Metric.SPILL_SIZE)),
            ClassTag.apply(InternalRow.class));
  }

  private List<Attribute> key() {
    return Scala.list(input).subList(program.row().size(), input.size());
  }

  @Override
  public List<String> windows() {
    return List.of("window function `" + program.invocation().name() + "`");
  }
}
