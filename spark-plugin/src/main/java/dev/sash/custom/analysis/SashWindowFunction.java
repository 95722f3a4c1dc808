package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.filter.PushKeyFilters;
import dev.sash.catalyst.node.JavaLogicalPlan;
import dev.sash.custom.exec.Program;
import dev.sash.custom.exec.SashWindowFunctionExec;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** A user-defined window over a table. */
public final class SashWindowFunction extends JavaLogicalPlan implements PushKeyFilters.Keyed {

  private final Program program;
  private final Seq<Expression> now;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;
  private final LogicalPlan child;

  /**
   * The program reads the child by ordinal. Naming its columns keeps them from being pruned.
   *
   * @param now the query's time for Spark to fill in, if the program reads it
   */
  public SashWindowFunction(
      Program program,
      Seq<Expression> now,
      Seq<Attribute> input,
      Seq<Attribute> output,
      LogicalPlan child) {
    super(program, now, input, output, child);
    this.program = program;
    this.now = now;
    this.input = input;
    this.output = output;
    this.child = child;
  }

  @Override
  public boolean mayOmitKeys() {
    return true;
  }

  @Override
  public Map<ExprId, Attribute> keyInputs() {
    Map<ExprId, Attribute> keys = new HashMap<>();
    for (int index = 0; index < program.key().size(); index++) {
      keys.put(output.apply(index).exprId(), input.apply(program.row().size() + index));
    }
    return keys;
  }

  private Program programNow() {
    return now.isEmpty() ? program : program.at((Long) now.head().eval(InternalRow.empty()));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  public static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return plan instanceof SashWindowFunction node
          ? Scala.seqOf(
              new SashWindowFunctionExec(
                  node.programNow(), node.input, node.output, planLater(node.child)))
          : Scala.seqOf();
    }
  }
}
