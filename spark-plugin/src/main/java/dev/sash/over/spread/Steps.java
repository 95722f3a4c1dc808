package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.over.layout.RowOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import scala.collection.immutable.Seq;

/** What the steps of a {@link Stack} ask, together, of the cuts and of the shuffled rows. */
final class Steps {
  /** A single window has up to five segments in a range. */
  private static final int MOST_SEGMENTS = 5 * Sample.MOST_RANGES;

  private final RowForm form;
  private final List<SpreadCalls> steps;

  Steps(Seq<Seq<NamedExpression>> steps, RowForm form) {
    this.form = form;
    this.steps = Scala.list(steps).stream().map(SpreadCalls::new).toList();
  }

  int size() {
    return steps.size();
  }

  SpreadCalls get(int step) {
    return steps.get(step);
  }

  /** The columns that a step is given. */
  Seq<Attribute> columnsBefore(int step) {
    List<Attribute> columns = new ArrayList<>(Scala.list(form.input()));
    for (SpreadCalls earlier : steps.subList(0, step)) {
      Scala.list(earlier.results()).forEach(column -> columns.add(column.toAttribute()));
    }
    return Scala.seq(columns);
  }

  /** Divides the sample into about so many ranges, in a way that serves the calls. */
  Cuts cut(Sample sample, int ranges) {
    Set<Double> margins = new HashSet<>();
    for (int side : new int[] {-1, 1}) {
      addMargins(margins, side, sample.rows() / ranges);
    }
    int most = MOST_SEGMENTS / (1 + margins.size());
    return new Cutter(sample, form, Math.min(ranges, most), ties(), margins).cut();
  }

  /** Sums up the shuffled rows, which are what the first step is given. */
  Summarizer summarizer() {
    return get(0).summarizer(form, form.columns(), seeksLooseTies());
  }

  boolean sortsForSummaries() {
    return get(0).sortedSummaries() || seeksLooseTies();
  }

  /** Whether the order of ties is open, and two tasks would have to agree on it. */
  boolean seeksLooseTies() {
    List<SpreadCalls> windows = steps.stream().filter(SpreadCalls::hasCalls).toList();
    return !form.byPosition()
        && (windows.stream().anyMatch(SpreadCalls::heedsOthersTies)
            || windows.subList(0, windows.size() - 1).stream()
                .anyMatch(step -> RowOrder.heededAmongTies(step.results()).isPresent()));
  }

  /** A step that also serves a later one's halo has rows on both sides of a range's edge. */
  private Ties ties() {
    Ties ties = Ties.ANYWHERE;
    for (SpreadCalls step : steps) {
      ties = ties != Ties.ANYWHERE && !step.halos().isEmpty() ? Ties.NEVER : ties.and(step.ties());
    }
    return ties;
  }

  /**
   * The halo of a step lies beyond those of the steps after it. Local steps add up their rows, and
   * any other step starts at a segment, so each of those needs a margin of its own.
   */
  private void addMargins(Set<Double> margins, int side, long rangeRows) {
    double reached = 0;
    long rows = 0;
    for (int index = size() - 1; index >= 0; index--) {
      SpreadCalls step = get(index);
      rows += step.isLocal() ? step.rowsReached(side) : 0;
      if (rows > 0 && (index == 0 || !step.isLocal())) {
        Halo local = new Halo.ByRows(Summaries.ALL_ROWS, side * rows);
        reached = addMargins(margins, side, rangeRows, List.of(local), reached);
        rows = 0;
      }
      if (!step.isLocal()) {
        reached = addMargins(margins, side, rangeRows, step.halos(), reached);
      }
    }
  }

  /** Gives the distance that the halos will reach at least, in ranges. */
  private static double addMargins(
      Set<Double> margins, int side, long rangeRows, List<Halo> halos, double reached) {
    double further = 0;
    for (Halo halo : halos) {
      List<Double> distances =
          halo.margins(rangeRows).stream().map(each -> side * each).filter(d -> d > 0).toList();
      distances.forEach(distance -> margins.add(side * (reached + distance)));
      further = Math.max(further, distances.stream().min(Double::compare).orElse(0.0));
    }
    return reached + further;
  }
}
