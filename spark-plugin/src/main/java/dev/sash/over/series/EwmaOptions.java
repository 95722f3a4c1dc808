package dev.sash.over.series;

import static dev.sash.over.series.SeriesArguments.invalid;

import dev.sash.catalyst.Scala;
import dev.sash.over.frame.ExtendedFrameType;
import dev.sash.over.series.SeriesArguments.Distance;
import dev.sash.sliding.DecayingMean.Decay;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The constants of a call of {@code ewma}.
 *
 * @param rate that of a {@link Decay} by rows
 * @param halfLife for a decay by time instead
 */
record EwmaOptions(double rate, @Nullable Distance halfLife, boolean adjust, String sql)
    implements SeriesCall.Options {
  private static final double HALVING = Math.log(0.5);

  static Expression call(Seq<Expression> given) {
    SeriesArguments arguments =
        new SeriesArguments(
            "ewma", List.of("alpha", "span", "half_life", "adjust"), Scala.list(given));
    List<String> decays = Stream.of("alpha", "span", "half_life").filter(arguments::has).toList();
    if (decays.size() != 1) {
      throw invalid(
          "ewma needs exactly one of alpha, span and half_life, but has %s.",
          decays.isEmpty() ? "none" : String.join(" and ", decays));
    }
    Distance halfLife = null;
    double rate;
    if (arguments.has("alpha")) {
      rate = Math.log1p(-arguments.number("alpha", a -> a > 0 && a <= 1, "above 0 and at most 1"));
    } else if (arguments.has("span")) {
      rate = Math.log1p(-2 / (1 + arguments.number("span", rows -> rows >= 1, "at least 1")));
    } else {
      Distance distance = arguments.distance("half_life");
      rate = HALVING / distance.amount().doubleValue();
      halfLife = distance.isTime() ? distance : null;
    }
    boolean adjust = !arguments.has("adjust") || arguments.flag("adjust");
    if (!adjust && halfLife != null) {
      throw invalid("adjust => false needs a decay by rows, and half_life is an interval.");
    }
    return new SeriesCall(
        arguments.value(), new EwmaOptions(rate, halfLife, adjust, arguments.sql()));
  }

  @Override
  public String function() {
    return "ewma";
  }

  @Override
  public WindowExpression bind(Expression value, WindowSpecDefinition window) {
    Ewma function =
        halfLife == null
            ? new Ewma(Scala.seqOf(value), new Decay(rate, !adjust), sql, 0, 0)
            : byTime(value, window.orderSpec().head().child(), halfLife);
    if (!(window.frameSpecification() instanceof SpecifiedWindowFrame frame)) {
      return SeriesCall.overRows(function, window, CurrentRow$.MODULE$);
    } else if (!adjust
        && (!(frame.lower() instanceof UnboundedPreceding$)
            || ExtendedFrameType.of(frame.frameType()).excludes())) {
      throw invalid(
          "adjust => false needs a frame that starts at UNBOUNDED PRECEDING and has no EXCLUDE.");
    }
    return new WindowExpression(function.toAggregateExpression(), window);
  }

  private Ewma byTime(Expression value, Expression time, Distance length) {
    if (!Distance.measures(time.dataType())) {
      throw invalid(
          "half_life is an interval, so the first ORDER BY key must be a date or a timestamp, but"
              + " %s is of type %s.",
          time.sql(), time.dataType().sql());
    }
    double units = length.inUnitsOf(time.dataType());
    return new Ewma(Scala.seqOf(value, time), new Decay(HALVING / units, false), sql, 0, 0);
  }
}
