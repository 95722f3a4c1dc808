package dev.sash.pattern;

import static dev.sash.pattern.RandomPatterns.VARIABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.pattern.NaiveMatcher.Taken;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.Dependence;
import dev.sash.pattern.match.Matcher;
import dev.sash.pattern.match.Presence;
import dev.sash.pattern.match.RowPattern;
import dev.sash.pattern.match.RowPattern.Alternatives;
import dev.sash.pattern.match.RowPattern.Repetition;
import dev.sash.pattern.match.RowPattern.Sequence;
import dev.sash.pattern.match.RowPattern.Variable;
import dev.sash.pattern.match.Subject;
import dev.sash.pattern.match.Trail;
import dev.sash.pattern.match.Verdict;
import dev.sash.sliding.HeapPages;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The matcher alone, with no Spark. */
class MatcherTest {
  private static final long NO_LIMIT = -1;
  private static final RowPattern A = new Variable("A");
  private static final RowPattern B = new Variable("B");
  private static final RowPattern C = new Variable("C");

  @Test
  void findsWhatBacktrackingFinds() {
    int matches = 0;
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed);
      RowPattern pattern = RandomPatterns.draw(random, 1 + random.nextInt(4), true, false);
      if (pattern.size() < 200) {
        try {
          matches += compare(pattern, random, seed);
        } catch (NaiveMatcher.TooSlow slow) {
          // The count below shows that these are few.
        }
      }
    }
    assertThat(matches).isGreaterThan(50_000);
  }

  /** A search of the first rows, with more to come, is undecided or right. */
  private static int compare(RowPattern pattern, Random random, int seed) {
    Rows rows = Rows.drawn(random);
    Matcher matcher = rows.search(pattern);
    rows.known = random.nextBoolean() ? rows.size : 1 + random.nextInt(rows.size);
    int matches = 0;
    for (int start = 0; start < rows.size; start += 1 + random.nextInt(5) / 4) {
      int first = start;
      Optional<List<Taken>> expected =
          NaiveMatcher.matchAt(pattern, start, rows.size, taken -> rows.mayTake(first, taken));
      Verdict verdict = start < rows.known ? matcher.matchAt(start) : Verdict.UNDECIDED;
      while (verdict == Verdict.UNDECIDED) {
        assertThat(rows.known++).isLessThan(rows.size);
        matcher.startPartition(0, start);
        verdict = start < rows.known ? matcher.matchAt(start) : Verdict.UNDECIDED;
      }
      Optional<List<Taken>> found =
          verdict == Verdict.YES ? Optional.of(rows.taken()) : Optional.empty();
      assertThat(found).as("seed %d: %s at row %d", seed, pattern, start).isEqualTo(expected);
      matches += found.isPresent() ? 1 : 0;
    }
    return matches;
  }

  @ParameterizedTest
  @ValueSource(longs = {NO_LIMIT, 20_000})
  void triesEachRowAFewTimesIfNoConditionReadsTheMatch(long within) {
    for (RowPattern loops :
        List.of(
            new Sequence(List.of(plus(A), plus(B))), plus(plus(new Alternatives(List.of(A, B)))))) {
      Rows rows = Rows.whereCNeverHolds(100_000, within, Dependence.NONE);
      Matcher matcher = rows.search(new Sequence(List.of(loops, C)));
      for (int start = 0; start < rows.size; start++) {
        assertThat(matcher.matchAt(start)).isEqualTo(Verdict.NO);
      }
      assertThat(rows.tests).isBetween((long) rows.size, 12L * rows.size);
    }
  }

  @Test
  void triesEachRowAFewTimesForEachStartIfConditionsReadOnlyTheStart() {
    Rows rows = Rows.whereCNeverHolds(1000, NO_LIMIT, Dependence.START);
    Matcher matcher = rows.search(new Sequence(List.of(plus(new Alternatives(List.of(A, B))), C)));
    assertThat(matcher.matchAt(0)).isEqualTo(Verdict.NO);
    assertThat(rows.tests).isLessThan(12L * rows.size);
  }

  @Test
  void givesUpOnASearchThatExplodes() {
    Matcher matcher =
        Rows.whereCNeverHolds(100, NO_LIMIT, Dependence.VARIABLES)
            .search(new Sequence(List.of(plus(new Alternatives(List.of(A, B))), C)));
    assertThatThrownBy(() -> matcher.matchAt(0)).hasMessage("C");
  }

  private static RowPattern plus(RowPattern body) {
    return new Repetition(body, 1, RowPattern.UNBOUNDED, true);
  }

  /** Each variable's condition is a table by row, and on some rows by a hash of the match. */
  private static final class Rows implements Subject {
    final int size;
    int known;
    long tests;
    private final long within;
    private final long[] times;
    private final boolean[][] holds;
    private final Dependence[][] reads;
    private Matcher matcher;
    private boolean heedsMatch = true;

    private Rows(int size, long within) {
      this.size = size;
      this.known = size;
      this.within = within;
      times = LongStream.range(0, size).toArray();
      holds = new boolean[VARIABLES.size()][size];
      reads = new Dependence[VARIABLES.size()][size];
      Arrays.stream(reads).forEach(each -> Arrays.fill(each, Dependence.NONE));
    }

    static Rows drawn(Random random) {
      Rows rows =
          new Rows(1 + random.nextInt(14), random.nextBoolean() ? NO_LIMIT : random.nextInt(7));
      for (int row = 1; row < rows.size; row++) {
        rows.times[row] = rows.times[row - 1] + random.nextInt(3);
      }
      int kinds = 1 + random.nextInt(Dependence.values().length);
      for (int variable = 0; variable < VARIABLES.size(); variable++) {
        double share = random.nextDouble(0.1, 1.2);
        for (int row = 0; row < rows.size; row++) {
          rows.holds[variable][row] = random.nextDouble() < share;
          rows.reads[variable][row] =
              Dependence.values()[random.nextInt(3) == 0 ? random.nextInt(kinds) : 0];
        }
      }
      return rows;
    }

    static Rows whereCNeverHolds(int size, long within, Dependence dependence) {
      Rows rows = new Rows(size, within);
      Arrays.fill(rows.holds[0], true);
      Arrays.fill(rows.holds[1], true);
      Arrays.fill(rows.reads[2], dependence);
      rows.heedsMatch = false;
      return rows;
    }

    Matcher search(RowPattern pattern) {
      matcher =
          new Matcher(Automaton.of(pattern, VARIABLES).orElseThrow(), this, new HeapPages(), 20);
      matcher.startPartition(0, 0);
      return matcher;
    }

    List<Taken> taken() {
      Trail trail = matcher.trail();
      return LongStream.range(0, trail.length())
          .mapToObj(
              depth -> new Taken(VARIABLES.get(trail.variable(depth)), trail.isExcluded(depth)))
          .toList();
    }

    boolean mayTake(int start, List<Taken> taken) {
      int row = start + taken.size() - 1;
      return times[row] <= deadline(start)
          && holds(
              VARIABLES.indexOf(taken.get(taken.size() - 1).variable()), row, start, () -> taken);
    }

    private boolean holds(int variable, int row, int start, Supplier<List<Taken>> taken) {
      if (reads[variable][row] == Dependence.NONE || !heedsMatch) {
        return holds[variable][row];
      }
      int hash =
          reads[variable][row] == Dependence.START
              ? start
              : taken.get().stream().map(Taken::variable).toList().hashCode();
      return Math.floorMod(hash + row, 3) > 0;
    }

    @Override
    public Verdict test(int variable, long position) {
      tests++;
      matcher.dependOn(reads[variable][(int) position]);
      return holds(variable, (int) position, (int) matcher.trail().start(), this::taken)
          ? Verdict.YES
          : Verdict.NO;
    }

    @Override
    public Presence presence(long position) {
      return position < known
          ? Presence.PRESENT
          : known == size ? Presence.ABSENT : Presence.UNKNOWN;
    }

    @Override
    public boolean readsTrail() {
      return Arrays.stream(reads).flatMap(Arrays::stream).anyMatch(each -> each != Dependence.NONE);
    }

    @Override
    public long time(long position) {
      return times[(int) position];
    }

    @Override
    public long deadline(long start) {
      return within == NO_LIMIT ? Long.MAX_VALUE : time(start) + within;
    }

    @Override
    public long horizon() {
      return known == size ? Long.MAX_VALUE : times[known] - 1;
    }

    @Override
    public RuntimeException tooManySteps(int variable) {
      return new IllegalStateException(VARIABLES.get(variable));
    }
  }
}
