package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.node.JavaUnaryExec;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** {@code SashTotals} in EXPLAIN: adds to each row the results that belong to its key. */
public final class SashTotalsExec extends JavaUnaryExec implements CodegenSupport {

  private final Seq<Attribute> results;
  private final Seq<Expression> keys;
  private final KeyTotals totals;
  private transient @Nullable CodegenSupport parent;

  public SashTotalsExec(
      Seq<Attribute> results, Seq<Expression> keys, KeyTotals totals, SparkPlan child) {
    super(results, keys, totals, child);
    this.results = results;
    this.keys = keys;
    this.totals = totals;
  }

  @Override
  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(child.output()), Scala.list(results));
  }

  @Override
  public AttributeSet producedAttributes() {
    return Columns.set(results);
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .execute()
        .mapPartitions(
            (Function1<Iterator<InternalRow>, Iterator<InternalRow>> & Serializable) this::lookUp,
            true,
            ClassTag.apply(InternalRow.class));
  }

  private Iterator<InternalRow> lookUp(Iterator<InternalRow> rows) {
    UnsafeProjection keyOf = UnsafeProjection.create(keys, child.output());
    UnsafeProjection pack = UnsafeProjection.create(schema());
    JoinedRow joined = new JoinedRow();
    return rows.map(row -> pack.apply(joined.apply(row, totals.of(keyOf.apply(row)))));
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return ((CodegenSupport) child).inputRDDs();
  }

  @Override
  public String doProduce(CodegenContext context) {
    return ((CodegenSupport) child).produce(context, this);
  }

  @Override
  public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
    String word = wordOfKey(context);
    ExprCode key =
        GenerateUnsafeProjection.createCode(
            context, Scala.mapped(keys, each -> Projections.bind(each, child.output())), false);
    String table = context.addReferenceObj("totals", totals, KeyTotals.class.getName());
    String found = context.freshName("found");
    String known = context.freshName("word");
    String type = RecentKeys.class.getName();
    String recent =
        context.addMutableState(
            type, "recent", name -> name + " = new " + type + "();", true, true);
    context.currentVars_$eq(null);
    context.INPUT_ROW_$eq(found);
    List<ExprCode> fields =
        Projections.references(results).stream().map(field -> field.genCode(context)).toList();
    return """
        long %1$s = %2$s;
        UnsafeRow %3$s = %4$s.get(%1$s);
        if (%3$s == null) {
          %5$s
          %3$s = %6$s.of(%7$s);
          %4$s.put(%1$s, %3$s);
        }
        %8$s"""
        .formatted(
            known,
            word,
            found,
            recent,
            key.code(),
            table,
            key.value(),
            consume(context, Columns.concat(Scala.list(input), fields), null));
  }

  /** Code for the word by which {@link RecentKeys} knows the key. Its column has been read. */
  private String wordOfKey(CodegenContext context) {
    String none = RecentKeys.NO_WORD + "L";
    if (keys.size() != 1
        || !(Projections.bind(keys.head(), child.output()) instanceof BoundReference column)) {
      return keys.isEmpty() ? "0L" : none;
    }
    ExprCode key = context.currentVars().apply(column.ordinal());
    Class<?> type = CodeGenerator.javaClass(column.dataType());
    String word = none;
    if (type == UTF8String.class) {
      word = "%s.wordOf(%s)".formatted(RecentKeys.class.getName(), key.value());
    } else if (type.isPrimitive() && ClassUtils.isAssignable(type, long.class)) {
      word = "(long) " + key.value();
    }
    return "%s ? %s : %s".formatted(key.isNull(), none, word);
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport newParent) {
    parent = newParent;
  }
}
