package dev.sash.time.column;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import scala.Enumeration;
import scala.Option;
import scala.collection.IterableOnce;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Generates rows from a time and a grid, and none from a null time. */
public abstract class TimeGenerator extends GridExpression implements Generator {

  public TimeGenerator(Expression time, Grids grids) {
    super(time, grids);
  }

  /** The rows for a time that lies in these windows. The iterator may reuse its row. */
  protected abstract Iterator<InternalRow> rows(Grid grid, long firstWindow, long lastWindow);

  public final Iterator<InternalRow> of(long time, Grid grid) {
    try {
      long first = grid.first(time);
      long last = grid.last(time);
      // If the outermost bounds fit a long, all do.
      grid.start(first);
      grid.end(last);
      return rows(grid, first, last);
    } catch (ArithmeticException overflow) {
      throw outOfRange(time, this);
    }
  }

  /** Repeats each row for each value, which it adds as the column. */
  public final LogicalPlan generate(Attribute column, LogicalPlan rows) {
    return new Generate(this, Scala.seqOf(), false, Option.empty(), Scala.seqOf(column), rows);
  }

  @Override
  public Iterator<InternalRow> ofNull() {
    return Scala.<InternalRow>seqOf().iterator();
  }

  @Override
  protected Object evaluate(Object time, Grid grid) {
    return of((long) time, grid);
  }

  @Override
  @SuppressWarnings("unchecked") // Both of its results are iterators of rows.
  public IterableOnce<InternalRow> eval(InternalRow row) {
    return (IterableOnce<InternalRow>) requireNonNull(super.eval(row));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "scala.collection.Iterator", "%s.ofNull()");
  }

  @Override
  public DataType dataType() {
    return ArrayType.apply(elementSchema());
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seqOf(TreePattern.GENERATOR());
  }

  /** Scala's setter for the trait's field, which only the trait's initialiser calls. */
  @Override
  public void org$apache$spark$sql$catalyst$expressions$Generator$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}
}
