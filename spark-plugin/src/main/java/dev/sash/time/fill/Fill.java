package dev.sash.time.fill;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Constants;
import dev.sash.catalyst.node.JavaSpecification;
import dev.sash.grid.FixedGrid;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.time.column.Grids;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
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

  /** The same for the rows of these keys, if they tell the zone. */
  Optional<Fill> ofKeys(List<NamedExpression> keys) {
    return grids
        .ofColumns(keys)
        .map(known -> CurrentOrigin.withOrigin(origin(), () -> new Fill(request, known)));
  }

  /** Gives one task the empty windows for a row of these columns. */
  Function<InternalRow, EmptyWindows> reader(Seq<Attribute> columns) {
    return grids.boundTo(columns).reader(request.zone(), this::in, origin());
  }

  private EmptyWindows in(ZoneId zone) {
    return new EmptyWindows(
        grids.in(zone),
        zone,
        time("fill_from", request.from(), zone),
        time("fill_to", request.to(), zone),
        request.maxGap(),
        origin());
  }

  private @Nullable Long time(String parameter, Expression end, ZoneId zone) {
    Literal value = Constants.fold(end);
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
    if (FillRequest.readsClock(end)) {
      parts.put(parameter, end.sql());
    } else {
      Optional.ofNullable(time(parameter, end, request.zone()))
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
