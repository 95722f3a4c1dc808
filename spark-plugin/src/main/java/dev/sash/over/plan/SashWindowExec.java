package dev.sash.over.plan;

import dev.sash.catalyst.JavaUnaryExec;
import dev.sash.catalyst.Projections;
import dev.sash.catalyst.Scala;
import dev.sash.over.ResultFields;
import dev.sash.over.WindowMetrics;
import dev.sash.over.WindowOperator;
import dev.sash.over.WindowTask;
import dev.sash.over.function.Algorithm;
import dev.sash.over.function.Call;
import dev.sash.over.function.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.BlockingOperatorWithCodegen;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * {@code SashWindow} in EXPLAIN: Spark's window operator, for the calls that have an {@link
 * Algorithm}.
 */
public final class SashWindowExec extends JavaUnaryExec
    implements WindowExecBase, BlockingOperatorWithCodegen {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> windowExpression;
  private final Seq<Expression> partitionSpec;
  private final Seq<SortOrder> orderSpec;
  private final SparkPlan child;
  private @Nullable WindowMetrics windowMetrics;
  private transient @Nullable CodegenSupport parent;

  /** The operator's variable in the code that is being generated. */
  private transient @Nullable String operator;

  public SashWindowExec(
      Seq<NamedExpression> windowExpression,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      SparkPlan child) {
    super(windowExpression, partitionSpec, orderSpec, child);
    this.windowExpression = windowExpression;
    this.partitionSpec = partitionSpec;
    this.orderSpec = orderSpec;
    this.child = child;
  }

  @Override
  public Seq<NamedExpression> windowExpression() {
    return windowExpression;
  }

  @Override
  public Seq<Expression> partitionSpec() {
    return partitionSpec;
  }

  @Override
  public Seq<SortOrder> orderSpec() {
    return orderSpec;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new SashWindowExec(windowExpression, partitionSpec, orderSpec, newChild);
  }

  @Override
  public Partitioning outputPartitioning() {
    return WindowExecBase.super.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return WindowExecBase.super.outputOrdering();
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return WindowExecBase.super.requiredChildDistribution();
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return WindowExecBase.super.requiredChildOrdering();
  }

  @Override
  public Seq<Attribute> output() {
    return WindowExecBase.super.output();
  }

  @Override
  public String argString(int maxFields) {
    Seq<String> algorithms =
        Scala.seq(
            Call.in(Scala.list(windowExpression)).stream()
                .map(
                    call ->
                        call.describe()
                            + ": "
                            + Algorithm.choose(call).map(Algorithm::label).orElse("?"))
                .toList());
    return super.argString(maxFields)
        + ", algorithms: "
        + org.apache.spark.sql.catalyst.util.package$.MODULE$.truncatedString(
            algorithms, "[", ", ", "]", maxFields);
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(windowMetrics().byName());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute().mapPartitionsWithEvaluator(newTask(), ClassTag.apply(InternalRow.class));
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return ((CodegenSupport) child).inputRDDs();
  }

  /**
   * The child's loop runs in a function of its own until the operator wants to look for results. A
   * loop only pauses when the stage has output, so {@link #doConsume} queues a null as a signal,
   * and it is taken back here. That leaves one row in flight, which need not be copied.
   */
  @Override
  public String doProduce(CodegenContext context) {
    WindowTask task = newTask();
    String taskTerm = context.addReferenceObj("windowTask", task, WindowTask.class.getName());
    operator =
        context.addMutableState(
            WindowOperator.class.getName(),
            "window",
            name -> name + " = " + taskTerm + ".start();",
            true,
            true);
    String fill = context.freshName("fillWindow");
    String fillCall =
        context.addNewFunction(
            fill,
            "private void %s(int partitionIndex) throws java.io.IOException {\n%s\n}"
                .formatted(fill, ((CodegenSupport) child).produce(context, this)),
            false);
    return """
        while (%1$s !%2$s.isClosed()) {
          if (%2$s.next()) {
            %3$s
            %4$s
          } else if (!%2$s.isClosed()) {
            %5$s(partitionIndex);
            if (!shouldStop()) %2$s.finish();
            while (shouldStop()) next();
          }
        }
        """
        .formatted(
            limitNotReachedCond(),
            operator,
            emit(context, task.newResults()),
            shouldStopCheckCode(),
            fillCall);
  }

  @Override
  public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
    return "%s\nif (%s.add((UnsafeRow) %s)) append(null);"
        .formatted(row.code(), operator, row.value());
  }

  @Override
  public boolean needStopCheck() {
    return true;
  }

  @Override
  public AttributeSet usedInputs() {
    return AttributeSet$.MODULE$.empty();
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport newParent) {
    parent = newParent;
  }

  private String emit(CodegenContext context, ResultFields results) {
    String row = context.freshName("windowRow");
    String values = context.freshName("windowValues");
    List<ExprCode> columns =
        new ArrayList<>(read(context, row, Projections.references(child.output())));
    List<DataType> types = results.types();
    List<Expression> fields =
        IntStream.range(0, types.size())
            .<Expression>mapToObj(field -> new BoundReference(field, types.get(field), true))
            .toList();
    List<ExprCode> joined = new ArrayList<>(columns);
    joined.addAll(read(context, values, fields));
    // Whatever several result expressions may read is evaluated once, before them.
    String shared =
        evaluateVariables(Scala.seq(joined.subList(columns.size(), joined.size())))
            + evaluateRequiredVariables(child.output(), Scala.seq(columns), results.columnsRead());
    context.INPUT_ROW_$eq(null);
    context.currentVars_$eq(Scala.seq(joined));
    results.expressions().forEach(expression -> columns.add(expression.genCode(context)));
    return "UnsafeRow %1$s = %3$s.row();\n%6$s %2$s = %3$s.values();\n%4$s\n%5$s"
        .formatted(
            row,
            values,
            operator,
            shared,
            consume(context, Scala.seq(columns), null),
            Slots.class.getName());
  }

  private static List<ExprCode> read(CodegenContext context, String row, List<Expression> fields) {
    context.currentVars_$eq(null);
    context.INPUT_ROW_$eq(row);
    return fields.stream().map(field -> field.genCode(context)).toList();
  }

  private WindowTask newTask() {
    return new WindowTask(this, windowMetrics());
  }

  private synchronized WindowMetrics windowMetrics() {
    if (windowMetrics == null) {
      windowMetrics = WindowMetrics.register(sparkContext());
    }
    return windowMetrics;
  }
}
