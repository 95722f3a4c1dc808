package dev.sash.time.slicing.combine;

import dev.sash.catalyst.Columns;
import dev.sash.catalyst.JavaExpression;
import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * How slices become windows: the columns that are read, the functions that merge them, and the
 * columns that are written. Like Spark's {@code WindowSpecDefinition}, it is an expression only so
 * that Catalyst can see and rename those columns.
 */
public final class Combination extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final Grid grid;
  private final Seq<Attribute> block;
  private final Seq<Attribute> keys;
  private final Attribute slice;
  private final Seq<Attribute> buffers;
  private final Seq<AggregateFunction> functions;
  private final Expression wanted;
  private final boolean complete;
  private final Seq<Attribute> produced;

  /**
   * @param block the column of {@link SliceBlocks}, if a task has all the slices of its windows
   * @param wanted a condition on the keys and the window. Other windows are not computed.
   * @param complete whether it computes results, and not buffers for Spark to merge
   * @param produced the window, then the results or the buffers
   */
  public Combination(
      Grid grid,
      Seq<Attribute> block,
      Seq<Attribute> keys,
      Attribute slice,
      Seq<Attribute> buffers,
      Seq<AggregateFunction> functions,
      Expression wanted,
      boolean complete,
      Seq<Attribute> produced) {
    super(grid, block, keys, slice, buffers, functions, wanted, complete, produced);
    this.grid = grid;
    this.block = block;
    this.keys = keys;
    this.slice = slice;
    this.buffers = buffers;
    this.functions = functions;
    this.wanted = wanted;
    this.complete = complete;
    this.produced = produced;
  }

  public Grid grid() {
    return grid;
  }

  boolean complete() {
    return complete;
  }

  boolean inBlocks() {
    return block.nonEmpty();
  }

  /** The columns that tell one run of slices from the next. The block is first. */
  List<Attribute> series() {
    return Scala.list(Columns.concat(Scala.list(block), Scala.list(keys)));
  }

  Attribute slice() {
    return slice;
  }

  Expression wanted() {
    return wanted;
  }

  List<Attribute> buffers() {
    return Scala.list(buffers);
  }

  List<AggregateFunction> functions() {
    return Scala.list(functions);
  }

  public Seq<Attribute> produced() {
    return produced;
  }

  public Seq<Attribute> output() {
    return Columns.concat(Scala.list(keys), Scala.list(produced));
  }

  @Override
  public Seq<Expression> children() {
    return Columns.concat(
        series(), List.of(slice), buffers(), functions(), List.of(wanted), Scala.list(produced));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    var rest = Scala.list(children).iterator();
    return new Combination(
        grid,
        Scala.mapped(block, old -> (Attribute) rest.next()),
        Scala.mapped(keys, old -> (Attribute) rest.next()),
        (Attribute) rest.next(),
        Scala.mapped(buffers, old -> (Attribute) rest.next()),
        Scala.mapped(functions, old -> (AggregateFunction) rest.next()),
        rest.next(),
        complete,
        Scala.mapped(produced, old -> (Attribute) rest.next()));
  }

  @Override
  public String toString() {
    return "%s, keys=%s, functions=%s, output=%s%s"
        .formatted(
            grid,
            Scala.list(keys),
            functions().stream()
                .map(function -> (complete() ? "" : "merge_") + function.prettyName())
                .toList(),
            Scala.list(produced),
            wanted.equals(Literal.TrueLiteral()) ? "" : ", where " + wanted);
  }

  @Override
  public DataType dataType() {
    return DataTypes.NullType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public Object eval(InternalRow row) {
    throw new UnsupportedOperationException(this + " has no value");
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw new UnsupportedOperationException(this + " has no value");
  }
}
