package dev.sash.pattern.plan;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaUnaryExec;
import dev.sash.catalyst.node.Metric;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.catalyst.shim.Distributions;
import dev.sash.operator.Batches;
import dev.sash.operator.ReadsBatches;
import dev.sash.pattern.engine.Clause;
import dev.sash.pattern.engine.Program;
import dev.sash.pattern.engine.Term;
import dev.sash.settings.PatternSettings;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** {@code SashPattern} in EXPLAIN: searches each partition of its sorted input. */
public final class SashPatternExec extends JavaUnaryExec implements ReadsBatches, RunsWindows {
  private static final Metric MATCHES = Metric.count("numMatches", "number of matches");

  private final Clause clause;
  private final Seq<Attribute> keys;
  private final Seq<SortOrder> order;
  private final Seq<Expression> conditions;
  private final Seq<Term> terms;
  private final Seq<Attribute> results;

  /** The parts are those of a {@link Program}. The results are the first terms. */
  public SashPatternExec(
      Clause clause,
      Seq<Attribute> keys,
      Seq<SortOrder> order,
      Seq<Expression> conditions,
      Seq<Term> terms,
      Seq<Attribute> results,
      SparkPlan child) {
    super(clause, keys, order, conditions, terms, results, child);
    this.clause = clause;
    this.keys = keys;
    this.order = order;
    this.conditions = conditions;
    this.terms = terms;
    this.results = results;
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(clause.passed(keys, child.output()), Scala.list(results));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(results);
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seqOf(
        keys.isEmpty() ? AllTuples$.MODULE$ : Distributions.clustered(partitionSpec(), child));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return Scala.seq(List.of(Columns.sortOf(partitionSpec(), order)));
  }

  @Override
  public Partitioning outputPartitioning() {
    Partitioning given = child.outputPartitioning();
    return given instanceof Expression byColumns && !byColumns.references().subsetOf(outputSet())
        ? new UnknownPartitioning(given.numPartitions())
        : given;
  }

  /** Matches that overlap go back to earlier rows. */
  @Override
  public Seq<SortOrder> outputOrdering() {
    boolean keepsOrder =
        clause.givesAllRows() && clause.skip().target() == Clause.Target.PAST_LAST_ROW;
    return Columns.sortOf(partitionSpec(), keepsOrder ? order : Scala.seqOf());
  }

  @Override
  public List<String> windows() {
    return List.of(program().summary());
  }

  @Override
  public String argString(int maxFields) {
    return program().describe(maxFields);
  }

  @Override
  protected List<Metric> shownMetrics() {
    return List.of(Metric.OUTPUT_ROWS, MATCHES, Metric.PEAK_MEMORY, Metric.SPILL_SIZE);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return Batches.map(
        child.execute(),
        child.output(),
        output(),
        new PatternTask(
            program(),
            partitionSpec(),
            output(),
            metric(Metric.OUTPUT_ROWS),
            metric(MATCHES),
            metric(Metric.PEAK_MEMORY),
            metric(Metric.SPILL_SIZE)));
  }

  private Seq<Expression> partitionSpec() {
    return Scala.mapped(keys, Columns::normalized);
  }

  private Program program() {
    return new Program(
        clause,
        keys,
        order,
        conditions,
        terms,
        results.size(),
        child.output(),
        PatternSettings.STEPS_PER_ROW.get(conf()),
        origin());
  }
}
