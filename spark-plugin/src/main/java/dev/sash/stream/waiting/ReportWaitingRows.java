package dev.sash.stream.waiting;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.StatefulOperators;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Adds the observed metric {@code sash}, since Spark fixes the metrics of a stateful operator. */
public final class ReportWaitingRows extends Rule<SparkPlan> {
  private static final String NAME = "sash";

  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (!plan.exists(operator -> rowsOf(operator).isPresent())
        || plan.exists(
            operator ->
                operator instanceof CollectMetricsExec taken && taken.name().equals(NAME))) {
      return plan;
    }
    List<SparkPlan> holders =
        Scala.list(plan.map(operator -> operator)).stream()
            .filter(operator -> rowsOf(operator).isPresent())
            .toList();
    WaitingFigure.Operators all =
        new WaitingFigure.Operators(
            holders.stream().flatMap(operator -> rowsOf(operator).stream()).toList());
    Seq<NamedExpression> figures =
        Scala.seqOf(
            Columns.named("waitingRows", new WaitingFigure(all, false)),
            Columns.named("oldestWaitingTime", new WaitingFigure(all, true)));
    return observed(plan, figures);
  }

  /** Any one operator would serve. The first that holds rows ends no stage of generated code. */
  private static SparkPlan observed(SparkPlan plan, Seq<NamedExpression> figures) {
    if (rowsOf(plan).isPresent()) {
      return new CollectMetricsExec(NAME, figures, plan);
    }
    List<SparkPlan> children = new ArrayList<>(Scala.list(plan.children()));
    int first =
        plan.children()
            .indexWhere(child -> child.exists(operator -> rowsOf(operator).isPresent()), 0);
    children.set(first, observed(children.get(first), figures));
    return plan.withNewChildren(Scala.seq(children));
  }

  private static Optional<WaitingRows> rowsOf(SparkPlan operator) {
    return StatefulOperators.processorOf(operator)
        .filter(WaitingRows.Source.class::isInstance)
        .map(processor -> ((WaitingRows.Source) processor).waitingRows());
  }
}
