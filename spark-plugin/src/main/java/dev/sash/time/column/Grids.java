package dev.sash.time.column;

import dev.sash.catalyst.expression.Columns;
import dev.sash.grid.CalendarShape;
import dev.sash.grid.Grid;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The grid of each row: one for all, or that of the row's zone.
 *
 * @param model the one grid, or else that of UTC, which has the kind and the overlap of all
 * @param zone an expression that whoever holds this must show to Catalyst, unless it is bound
 */
public record Grids(Grid model, @Nullable CalendarShape shape, @Nullable Expression zone)
    implements Serializable {
  public static Grids of(Grid grid) {
    return new Grids(grid, null, null);
  }

  public static Grids byZone(CalendarShape shape, Expression zone) {
    return new Grids(shape.in(ZoneOffset.UTC), shape, zone);
  }

  /** The zone's expression, if there is one. */
  public List<Expression> operands() {
    return zone == null ? List.of() : List.of(zone);
  }

  public Grids withOperands(List<Expression> operands) {
    return operands.isEmpty() ? this : new Grids(model, shape, operands.get(0));
  }

  /** The same grids for the rows that these columns make, if one of them tells the zone. */
  public Optional<Grids> ofColumns(List<? extends NamedExpression> columns) {
    if (zone == null || zone.foldable()) {
      return Optional.of(this);
    }
    return columns.stream()
        .filter(column -> Columns.value(column).semanticEquals(zone))
        .map(column -> withOperands(List.of(column.toAttribute())))
        .findFirst();
  }

  public Grids boundTo(Seq<Attribute> columns) {
    return zone == null
        ? this
        : withOperands(
            List.of(
                BindReferences.bindReference(zone, package$.MODULE$.AttributeSeq(columns), false)));
  }

  public Grid in(ZoneId rowsZone) {
    return shape == null ? model : shape.in(rowsZone);
  }

  /**
   * Gives one task a value for each row's zone, which must be bound and not null.
   *
   * @param otherwise the zone of all rows, if they have none of their own
   */
  public <T> Function<InternalRow, T> reader(
      ZoneId otherwise, Function<ZoneId, T> maker, Origin place) {
    if (zone == null) {
      T value = maker.apply(otherwise);
      return row -> value;
    }
    ByZone<T> values = new ByZone<>(maker, place);
    return row -> values.of((UTF8String) zone.eval(row));
  }

  @Override
  public String toString() {
    return zone == null ? model.toString() : shape + " in " + zone;
  }
}
