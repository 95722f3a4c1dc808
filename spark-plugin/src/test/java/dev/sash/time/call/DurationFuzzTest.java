package dev.sash.time.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Whatever is typed as a duration gives a window that works, or an error of analysis. */
class DurationFuzzTest {
  @Provide
  Arbitrary<String> duration() {
    Arbitrary<String> number =
        Arbitraries.frequencyOf(
            Tuple.of(12, Arbitraries.integers().between(1, 40).map(String::valueOf)),
            Tuple.of(2, Arbitraries.integers().map(String::valueOf)),
            Tuple.of(2, Arbitraries.longs().map(String::valueOf)),
            Tuple.of(1, Arbitraries.strings().withChars("0123456789.+- ").ofMaxLength(25)));
    Arbitrary<String> unit =
        Arbitraries.of(
            "year",
            "Quarters",
            "quarter",
            "MONTH",
            "months",
            "week",
            "day",
            "hours",
            "minute",
            "second",
            "millisecond",
            "microseconds");
    Arbitrary<String> term = Combinators.combine(number, unit).as((n, name) -> n + " " + name);
    Arbitrary<String> junk =
        Arbitraries.oneOf(term, unit, number, Arbitraries.strings().ofMaxLength(6))
            .list()
            .ofMaxSize(4)
            .map(words -> String.join(" ", words));
    return Arbitraries.frequencyOf(Tuple.of(5, term), Tuple.of(1, junk));
  }

  @Property(seed = "1", tries = 4000)
  void onlyCleanErrors(
      @ForAll @Size(min = 1, max = 3) List<@From("duration") String> durations,
      @ForAll boolean cumulative,
      @ForAll boolean zoned) {
    List<Expression> arguments = new ArrayList<>();
    arguments.add(new NamedArgumentExpression("time", new Literal(0L, DataTypes.TimestampType)));
    List<String> names = List.of("size", cumulative ? "step" : "slide", "startTime");
    for (String duration : durations) {
      arguments.add(named(names.get(arguments.size() - 1), duration));
    }
    if (zoned) {
      arguments.add(named("timezone", "Australia/Lord_Howe"));
    }

    Throwable failure =
        catchThrowable(
            () -> {
              Expression call =
                  cumulative
                      ? TimeWindowCalls.cumulateWindow(Scala.seq(arguments))
                      : TimeWindowCalls.window(Scala.seq(arguments));
              TimeWindow.fromEnvelope(call)
                  .ifPresentOrElse(
                      window -> checkWorks(window.grid()),
                      () -> assertThat(call.checkInputDataTypes().isFailure()).isTrue());
            });

    if (failure != null) {
      assertThat(failure).isInstanceOf(AnalysisException.class);
    }
    Statistics.collect(failure == null);
    Statistics.coverage(
        outcomes -> {
          outcomes.check(true).percentage(share -> share > 10);
          outcomes.check(false).percentage(share -> share > 10);
        });
  }

  private static Expression named(String name, String value) {
    return new NamedArgumentExpression(name, Literal.create(value, DataTypes.StringType));
  }

  private static void checkWorks(Grid grid) {
    assertThat(grid.start(grid.last(0))).isNotPositive();
    assertThat(grid.end(grid.first(0))).isPositive();
  }

  @Property(seed = "2", tries = 100)
  void aQuarterIsThreeMonths(@ForAll @IntRange(min = -400, max = 400) int quarters) {
    assertThat(Durations.parse("1 year " + quarters + "\tQuarters 2 days"))
        .isEqualTo(new CalendarInterval(12 + 3 * quarters, 2, 0));
  }
}
