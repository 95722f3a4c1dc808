package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaSpecification;
import dev.sash.grid.Grid;
import dev.sash.time.column.Grids;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * How slices become windows: the columns that are read, the functions that merge them, and the
 * columns that are written.
 */
public final class Combination extends JavaSpecification {

  private final Grids grids;
  private final Seq<Attribute> block;
  private final Seq<Attribute> keys;
  private final Seq<Attribute> counted;
  private final Attribute slice;
  private final Seq<Attribute> buffers;
  private final Seq<AggregateFunction> functions;
  private final Expression wanted;
  private final boolean complete;
  private final Seq<Attribute> produced;

  /**
   * @param grids bound to the block, if there is one, and the keys
   * @param block the column of {@link SliceBlocks}, if a task has all the slices of its windows
   * @param counted if there are any, the one result is the number of their distinct values
   * @param wanted a condition on the keys and the window. Other windows are not computed.
   * @param complete whether it computes results, and not buffers for Spark to merge
   * @param produced the window, then the results or the buffers
   */
  public Combination(
      Grids grids,
      Seq<Attribute> block,
      Seq<Attribute> keys,
      Seq<Attribute> counted,
      Attribute slice,
      Seq<Attribute> buffers,
      Seq<AggregateFunction> functions,
      Expression wanted,
      boolean complete,
      Seq<Attribute> produced) {
    super(grids, block, keys, counted, slice, buffers, functions, wanted, complete, produced);
    this.grids = grids;
    this.block = block;
    this.keys = keys;
    this.counted = counted;
    this.slice = slice;
    this.buffers = buffers;
    this.functions = functions;
    this.wanted = wanted;
    this.complete = complete;
    this.produced = produced;
  }

  public Grids grids() {
    return grids;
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

  int sliceColumn(Seq<Attribute> columns) {
    return Scala.list(Scala.mapped(columns, Attribute::exprId)).indexOf(slice.exprId());
  }

  List<Attribute> counted() {
    return Scala.list(counted);
  }

  /** Reads a row of the {@link #series}. */
  Function<InternalRow, Grid> gridOfSeries() {
    return grids.reader(ZoneOffset.UTC, grids::in, origin());
  }

  /** Reads the series and then the window. */
  Predicate<InternalRow> wantedWindow() {
    return wanted.equals(Literal.TrueLiteral())
        ? row -> true
        : Predicate$.MODULE$.create(wanted, seriesAndProduced())::eval;
  }

  /** Reads the series and then what is {@link #produced}. */
  UnsafeProjection outputOfWindow() {
    return UnsafeProjection.create(Scala.seq(Scala.list(output())), seriesAndProduced());
  }

  private Seq<Attribute> seriesAndProduced() {
    return Columns.concat(series(), Scala.list(produced));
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
        series(),
        counted(),
        List.of(slice),
        buffers(),
        functions(),
        List.of(wanted),
        Scala.list(produced));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    var rest = Scala.list(children).iterator();
    return new Combination(
        grids,
        Scala.mapped(block, old -> (Attribute) rest.next()),
        Scala.mapped(keys, old -> (Attribute) rest.next()),
        Scala.mapped(counted, old -> (Attribute) rest.next()),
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
            grids,
            Scala.list(keys),
            !counted.isEmpty()
                ? "[count distinct " + counted.mkString(", ") + "]"
                : functions().stream()
                    .map(function -> (complete() ? "" : "merge_") + function.prettyName())
                    .toList(),
            Scala.list(produced),
            wanted.equals(Literal.TrueLiteral()) ? "" : ", where " + wanted);
  }
}
