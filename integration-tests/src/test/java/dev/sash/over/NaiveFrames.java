package dev.sash.over;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaExpression;
import dev.sash.over.call.FramedAggregate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Makes a session fold every aggregate's frame row by row, by the naive algorithm or, where frames
 * only grow, the running one. Sash does so for a call that is not deterministic, so each gets such
 * a FILTER, which every row passes.
 */
final class NaiveFrames extends Rule<LogicalPlan> {
  /** True, though nothing can tell. */
  public static final class Always extends JavaExpression {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean deterministic() {
      return false;
    }

    @Override
    public Seq<Expression> children() {
      return Scala.seqOf();
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
      return this;
    }

    @Override
    public DataType dataType() {
      return DataTypes.BooleanType;
    }

    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public Object eval(InternalRow row) {
      return true;
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
      return Literal.TrueLiteral().genCode(context);
    }
  }

  private NaiveFrames() {}

  static SparkSession forcedIn(SparkSession spark) {
    spark.experimental().extraOptimizations_$eq(Scala.seqOf(new NaiveFrames()));
    return spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformAllExpressions(
        Scala.rule(
            part ->
                part instanceof WindowExpression window
                        && window.windowFunction() instanceof AggregateExpression call
                        && call.deterministic()
                    ? new WindowExpression(unpredictable(call), window.windowSpec())
                    : part));
  }

  private static AggregateExpression unpredictable(AggregateExpression call) {
    // The wrapper gives the call to Sash whatever the flags say.
    AggregateExpression framed =
        call.aggregateFunction() instanceof FramedAggregate ? call : FramedAggregate.wrap(call);
    Expression always = new Always();
    Expression filter = call.filter().isEmpty() ? always : new And(call.filter().get(), always);
    return new AggregateExpression(
        framed.aggregateFunction(), call.mode(), false, Option.apply(filter), call.resultId());
  }
}
