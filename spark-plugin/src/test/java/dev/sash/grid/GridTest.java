package dev.sash.grid;

import static dev.sash.grid.Span.days;
import static dev.sash.grid.Span.micros;
import static dev.sash.grid.Span.months;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class GridTest {
  private static final long HOUR = TimeUnit.HOURS.toMicros(1);
  private static final LocalDateTime ODD_ORIGIN = LocalDateTime.parse("2024-01-31T02:30");

  private record Bounds(long start, long end) {}

  private static long at(String instant) {
    return Instant.parse(instant).toEpochMilli() * 1000;
  }

  private static RepeatingGrid grid(Span size, Span slide, ZoneId zone) {
    return LocalOrigin.byDefault(slide, zone).grid(size, slide);
  }

  private static List<Grid> grids(ZoneId zone) {
    LocalOrigin odd = new LocalOrigin(ODD_ORIGIN, zone);
    return List.of(
        grid(days(1), days(1), zone),
        grid(months(1), months(1), zone),
        grid(micros(HOUR), micros(HOUR), zone),
        odd.grid(days(1), days(1)),
        odd.grid(days(3), days(2)),
        odd.grid(months(2), days(9)),
        odd.grid(days(45), months(1)),
        odd.grid(months(1), months(1), days(-3)),
        new CumulativeGrid(grid(days(1), days(1), zone), micros(7 * HOUR)),
        new CumulativeGrid(odd.grid(months(1), months(1)), days(7)));
  }

  @Test
  void everyZoneKeepsTheRulesAroundEveryTransition() {
    long transitions = 0;
    for (String name : ZoneId.getAvailableZoneIds()) {
      ZoneId zone = ZoneId.of(name);
      List<Grid> grids = grids(zone);
      for (ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.MIN);
          change != null && change.getDateTimeAfter().getYear() < 2030;
          change = zone.getRules().nextTransition(change.getInstant())) {
        transitions++;
        long instant = TimeUnit.SECONDS.toMicros(change.toEpochSecond());
        long jump = TimeUnit.SECONDS.toMicros(change.getDuration().abs().toSeconds());
        for (long time : new long[] {instant - jump, instant - 1, instant, instant + jump}) {
          grids.forEach(grid -> checkRules(grid, time));
        }
      }
    }
    assertThat(transitions).isGreaterThan(20_000);
  }

  /** Millions of these run, so an assertion is built only for a failure. */
  private static void checkRules(Grid grid, long time) {
    long first = grid.first(time);
    long last = grid.last(time);
    long slice = grid.slice(time);
    require(first <= last && last - first < grid.overlap(), "the overlap holds", grid, time);
    for (long window = first; window <= last; window++) {
      require(grid.start(window) <= time && time < grid.end(window), "inside", grid, time);
    }
    for (long window = first - 1; window <= last + 1; window++) {
      require(grid.start(window - 1) <= grid.start(window), "starts never decrease", grid, time);
      require(grid.end(window - 1) <= grid.end(window), "ends never decrease", grid, time);
    }
    require(grid.end(first - 1) <= time, "no earlier window", grid, time);
    require(grid.start(last + 1) > time || grid.repeats(last + 1), "no later one", grid, time);
    require(
        slice <= time && grid.first(slice) == first && grid.last(slice) == last,
        "a slice stands for its times",
        grid,
        time);
    require(
        grid.first(slice - 1) != first || grid.last(slice - 1) != last,
        "a slice starts at a boundary",
        grid,
        time);
    if (grid.tumbling()) {
      require(first == last && grid.end(last) == grid.start(last + 1), "tiles", grid, time);
    }
  }

  private static void require(boolean holds, String rule, Grid grid, long time) {
    if (!holds) {
      throw new AssertionError(
          rule + ": " + grid + " at " + Instant.EPOCH.plus(time, ChronoUnit.MICROS));
    }
  }

  private static List<Bounds> windows(Grid grid, long time) {
    return LongStream.rangeClosed(grid.first(time), grid.last(time))
        .filter(window -> !grid.repeats(window))
        .mapToObj(window -> new Bounds(grid.start(window), grid.end(window)))
        .toList();
  }

  @Property(seed = "1", tries = 2000)
  void fixedWindowsAreThoseThatASearchFinds(
      @ForAll @LongRange(min = 1, max = 9) long slide,
      @ForAll @LongRange(max = 30) long excess,
      @ForAll @LongRange(min = -20, max = 20) long origin,
      @ForAll @LongRange(min = -50, max = 50) long time) {
    long size = slide + excess;
    Grid grid = new FixedGrid(size, slide, origin);
    checkRules(grid, time);
    assertThat(windows(grid, time))
        .isEqualTo(
            LongStream.rangeClosed(time - size + 1, time)
                .filter(start -> (start - origin) % slide == 0)
                .mapToObj(start -> new Bounds(start, start + size))
                .toList());
  }

  @Property(seed = "2", tries = 500)
  void cumulativeWindowsGrowToTheEndOfTheirPeriod(
      @ForAll @LongRange(min = 1, max = 9) long step,
      @ForAll @LongRange(max = 30) long excess,
      @ForAll @LongRange(min = -99, max = 99) long time) {
    long size = step + excess;
    long start = time - Math.floorMod(time, size);
    Grid grid = new CumulativeGrid(new FixedGrid(size, size, 0), micros(step));
    checkRules(grid, time);
    assertThat(windows(grid, time))
        .isEqualTo(
            LongStream.rangeClosed(time + 1, start + size)
                .filter(end -> (end - start) % step == 0 || end == start + size)
                .mapToObj(end -> new Bounds(start, end))
                .toList());
  }

  @Property(seed = "3", tries = 300)
  void monthsAreCountedFromTheOriginInEveryYear(
      @ForAll @IntRange(min = 1, max = 14) int slide,
      @ForAll @IntRange(max = 14) int excess,
      @ForAll @IntRange(min = -13, max = 13) int shift,
      @ForAll @IntRange(min = -24_000, max = 95_000) int month) {
    Grid grid =
        new LocalOrigin(ODD_ORIGIN, ZoneOffset.UTC)
            .plus(months(shift))
            .grid(months(slide + excess), months(slide));
    for (long time : new long[] {oddMonth(month) - 1, oddMonth(month)}) {
      List<Bounds> expected = new ArrayList<>();
      for (int start = month - 30; start <= month; start++) {
        Bounds window = new Bounds(oddMonth(start), oddMonth(start + slide + excess));
        if ((start - shift) % slide == 0 && window.start <= time && time < window.end) {
          expected.add(window);
        }
      }
      checkRules(grid, time);
      assertThat(windows(grid, time)).isEqualTo(expected);
    }
  }

  @Property(seed = "4", tries = 300)
  void aShiftInDaysMovesEveryMonthsBoundaryAlike(
      @ForAll @IntRange(min = -70, max = 70) int shift,
      @ForAll @IntRange(min = -99, max = 99) int month) {
    LocalOrigin origin = new LocalOrigin(ODD_ORIGIN, ZoneOffset.UTC);
    Grid grid = origin.grid(months(2), months(1), days(shift));
    assertThat(grid.start(month)).isEqualTo(oddMonth(month) + shift * 24 * HOUR);
    assertThat(grid.end(month)).isEqualTo(oddMonth(month + 2) + shift * 24 * HOUR);
    checkRules(grid, grid.start(month));
  }

  @Test
  void gridsCoincideIfTheirWindowsDo() {
    LocalOrigin origin = LocalOrigin.byDefault(months(1), ZoneOffset.UTC);
    BiPredicate<Span, Span> commutes =
        (slide, shift) ->
            origin.grid(slide, slide, shift).coincidesWith(origin.plus(shift).grid(slide, slide));
    assertThat(commutes.test(months(1), days(27))).isTrue();
    assertThat(commutes.test(months(12), days(-3))).isTrue();
    assertThat(commutes.test(months(1), days(28))).isFalse();
    assertThat(commutes.test(months(1), days(-1))).isTrue();
    assertThat(commutes.test(months(1), days(-3))).isFalse();
    assertThat(new FixedGrid(6, 3, 1).coincidesWith(new FixedGrid(6, 3, -8))).isTrue();
    assertThat(new FixedGrid(6, 3, 1).coincidesWith(new FixedGrid(6, 3, 2))).isFalse();
  }

  private static long oddMonth(int month) {
    return TimeUnit.SECONDS.toMicros(ODD_ORIGIN.plusMonths(month).toEpochSecond(ZoneOffset.UTC));
  }

  @Test
  void aBoundaryMovesOutOfAGapAndTakesTheFirstOfARepeat() {
    Grid grid = new LocalOrigin(ODD_ORIGIN, ZoneId.of("Europe/Berlin")).grid(days(1), days(1));
    assertThat(grid.slice(at("2024-03-31T12:00:00Z"))).isEqualTo(at("2024-03-31T01:30:00Z"));
    assertThat(grid.slice(at("2024-10-27T12:00:00Z"))).isEqualTo(at("2024-10-27T00:30:00Z"));
  }

  @Test
  void spansOfOneUnitCompareByAmountAndOthersByTheirWorstCase() {
    assertThat(months(2).canExceed(months(1))).isTrue();
    assertThat(months(2).canExceed(months(2))).isFalse();
    assertThat(days(6).stepsOf(days(3))).isEqualTo(2);
    assertThat(days(7).stepsOf(days(3))).isEqualTo(3);
    assertThat(months(1).stepsOf(days(10))).isEqualTo(4);
  }

  @Test
  void aFixedGridNeedsASlideWithinItsSize() {
    for (long slide : new long[] {0, 6}) {
      assertThatThrownBy(() -> new FixedGrid(5, slide, 0))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aDayThatNeverWasHasNoWindow() {
    ZoneId samoa = ZoneId.of("Pacific/Apia");
    long jump = at("2011-12-30T10:00:00Z");
    Grid daily = grid(days(1), days(1), samoa);
    assertThat(daily.last(jump) - daily.last(jump - 1)).isEqualTo(2);
    assertThat(windows(new CumulativeGrid(grid(months(1), months(1), samoa), days(1)), jump - 1))
        .extracting(Bounds::end)
        .containsExactly(jump, jump + 24 * HOUR);
  }

  @Test
  void aBoundaryPastTheRangeOfALongIsAnError() {
    for (Grid grid : grids(ZoneOffset.UTC)) {
      assertThatThrownBy(() -> grid.end(grid.last(Long.MAX_VALUE)))
          .isInstanceOf(ArithmeticException.class);
    }
  }

  /** Spark reuses a shuffle or a cached result for an equal plan. */
  @Test
  void gridsAreEqualOnlyIfTheirWindowsAre() {
    List<Grid> all = new ArrayList<>(grids(ZoneId.of("Asia/Kolkata")));
    all.addAll(grids(ZoneId.of("Europe/Berlin")));
    Set<String> names = new TreeSet<>();
    for (Grid grid : all) {
      Grid copy = SerializationUtils.clone(grid);
      assertThat(copy).hasSameHashCodeAs(grid);
      assertThat(all).filteredOn(copy::equals).singleElement().isSameAs(grid);
      assertThat(windows(copy, 0)).isEqualTo(windows(grid, 0));
      names.add(grid.toString());
    }
    assertThat(names)
        .hasSameSizeAs(all)
        .contains(
            "2 months every 9 days from 2024-01-31T02:30 in Asia/Kolkata",
            "1 hour from 2000-01-02T18:30:00Z",
            "1 day from 2000-01-03T00:00 in Europe/Berlin in steps of 7 hours");
  }

  @Test
  void spansOfDifferentUnitsCompareByTheirExtremes() {
    assertThat(days(28).canExceed(months(1))).isFalse();
    assertThat(days(29).canExceed(months(1))).isTrue();
    assertThat(months(1).canExceed(days(30))).isTrue();
    assertThat(months(1).canExceed(days(31))).isFalse();
    assertThat(months(12).stepsOf(days(1))).isEqualTo(366);
    assertThat(days(57).stepsOf(months(1))).isEqualTo(3);
    assertThat(List.of(micros(90 * 60_000_000L), micros(1_000_000), micros(1500)))
        .hasToString("[90 minutes, 1 second, 1500 microseconds]");
  }
}
