package dev.sash.time.column;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.grid.FixedGrid;
import dev.sash.grid.Grid;
import dev.sash.stream.time.MakesWindows;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A function of a time and its row's grid, which the subclass's method {@code of} takes second. A
 * null zone counts as a null time.
 */
public abstract class GridExpression extends TimeExpression implements MakesWindows {

  private final Grids grids;
  private transient @Nullable ByZone<Grid> byZone;

  public GridExpression(Expression time, Grids grids, Object... otherElements) {
    super(time, Stream.concat(Stream.of(grids), Stream.of(otherElements)).toArray());
    this.grids = grids;
  }

  public final Grids grids() {
    return grids;
  }

  @Override
  public final boolean startsFollowEnds() {
    return hasOneLength()
        || (grids.model().tumbling() && (grids.zone() == null || grids.zone().foldable()));
  }

  @Override
  public final boolean hasOneLength() {
    return grids.zone() == null && grids.model() instanceof FixedGrid;
  }

  public abstract Expression with(Expression newTime, Grids newGrids);

  public final Grid grid() {
    return grids.model();
  }

  public final Grid grid(UTF8String zone) {
    if (byZone == null) {
      byZone = new ByZone<>(grids::in, origin());
    }
    return byZone.of(zone);
  }

  /** What {@link #eval} gives for a time and a zone that are not null. */
  protected abstract Object evaluate(Object time, Grid grid);

  /** What it gives otherwise. */
  public @Nullable Object ofNull() {
    return null;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Object time = time().eval(row);
    Grid grid = time == null ? null : gridOf(row);
    return grid == null ? ofNull() : evaluate(time, grid);
  }

  private @Nullable Grid gridOf(InternalRow row) {
    Expression zone = grids.zone();
    if (zone == null) {
      return grid();
    }
    return zone.eval(row) instanceof UTF8String name ? grid(name) : null;
  }

  @Override
  public boolean nullable() {
    return children().exists(Expression::nullable);
  }

  @Override
  protected final String arguments(String self, List<String> values) {
    return "%s, %s.grid(%s)".formatted(values.get(0), self, values.size() > 1 ? values.get(1) : "");
  }

  @Override
  public final Seq<Expression> children() {
    return Columns.concat(List.of(time()), grids.operands());
  }

  @Override
  public final Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return with(
        children.head(), grids.withOperands(Scala.list(children).subList(1, children.size())));
  }
}
