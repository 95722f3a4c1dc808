package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Constants;
import dev.sash.catalyst.node.JavaSpecification;
import dev.sash.grid.FixedGrid;
import dev.sash.grid.Grid;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.time.column.Grids;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A request with its grids. It is an expression only so that Catalyst can fold the ends of the
 * range, and rename the zone.
 */
public final class Fill extends JavaSpecification {

  private final FillRequest request;
  private final Grids grids;

  public Fill(FillRequest request, Grids grids) {
    super(request, grids);
    this.request = request;
    this.grids = grids;
  }

  FillRequest request() {
    return request;
  }

  Grids grids() {
    return grids;
  }

  Fill on(Grids others) {
    return CurrentOrigin.withOrigin(origin(), () -> new Fill(request, others));
  }

  Fill between(Expression from, Expression to) {
    return (Fill) withNewChildren(Columns.concat(List.of(from, to), grids.operands()));
  }

  boolean hasBothEnds() {
    return Stream.of(request.from(), request.to())
        .noneMatch(end -> end instanceof Literal given && given.value() == null);
  }

  RuntimeException refusal(String message) {
    return Errors.analysis(Condition.INVALID_QUERY, message, origin());
  }

  RuntimeException misplaced() {
    return refusal(
        "A call that fills gaps must be among the groups of a GROUP BY or a pivot, itself or through a column, and not beside a user-defined window. Fill in a subquery, and use its result.");
  }

  /** Gives one task the empty windows for a row of these columns. */
  Function<InternalRow, EmptyWindows> reader(Seq<Attribute> columns) {
    return grids
        .boundTo(columns)
        .reader(request.zone(), zone -> in(zone, grids.in(zone), Constants::fold), origin());
  }

  /** As {@link #reader}, for a fill that is bound to rows which each have their own range. */
  Function<InternalRow, EmptyWindows> readerOfRanges() {
    Function<InternalRow, Map.Entry<ZoneId, Grid>> zones =
        grids.reader(request.zone(), zone -> Map.entry(zone, grids.in(zone)), origin());
    return row -> {
      Map.Entry<ZoneId, Grid> own = zones.apply(row);
      return in(own.getKey(), own.getValue(), end -> new Literal(end.eval(row), end.dataType()));
    };
  }

  private EmptyWindows in(ZoneId zone, Grid grid, Function<Expression, Literal> values) {
    return new EmptyWindows(
        grid,
        zone,
        time("fill_from", values.apply(request.from()), zone),
        time("fill_to", values.apply(request.to()), zone),
        request.maxGap(),
        origin());
  }

  private @Nullable Long time(String parameter, Literal value, ZoneId zone) {
    return value.value() == null
        ? null
        : FillRequest.timeOf(value, zone)
            .orElseThrow(
                () ->
                    Errors.badValue(
                        Condition.INVALID_ARGUMENT,
                        FillRequest.noTime(parameter, value),
                        origin()));
  }

  /**
   * What a stream's stored times mean. The aggregation's manifest has any grid that is not fixed.
   */
  Map<String, String> meaning() {
    Map<String, String> meaning = parts();
    if (grids.model() instanceof FixedGrid fixed) {
      meaning.putAll(fixed.parts());
    }
    CalendarInterval gap = request.maxGap();
    if (gap != null && (gap.months != 0 || gap.days != 0)) {
      meaning.put("time zone", ManifestOptions.zone(request.zone()));
    }
    return meaning;
  }

  /** The arguments that were given. A checkpoint keeps these texts, so no spelling changes them. */
  private Map<String, String> parts() {
    Map<String, String> parts = new LinkedHashMap<>();
    if (request.maxGap() != null) {
      parts.put("max_gap", request.maxGap().toString());
    }
    addPart(parts, "fill_from", request.from());
    addPart(parts, "fill_to", request.to());
    return parts;
  }

  private void addPart(Map<String, String> parts, String parameter, Expression end) {
    if (!FillRequest.isFixed(end)) {
      parts.put(parameter, end.toString());
    } else {
      Optional.ofNullable(time(parameter, Constants.fold(end), request.zone()))
          .ifPresent(
              micros -> parts.put(parameter, DateTimeUtils.microsToInstant(micros).toString()));
    }
  }

  @Override
  public Seq<Expression> children() {
    return Columns.concat(List.of(request.from(), request.to()), grids.operands());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    List<Expression> all = Scala.list(children);
    return new Fill(
        new FillRequest(request.zone(), request.maxGap(), all.get(0), all.get(1)),
        grids.withOperands(all.subList(2, all.size())));
  }

  @Override
  public String toString() {
    return grids + (parts().isEmpty() ? "" : ", " + parts());
  }
}
