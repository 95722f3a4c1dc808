package dev.sash.over.spread;

import dev.sash.over.spread.KeyCuts.Span;
import dev.sash.over.spread.Sample.Shares;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Divides a sample into even ranges. */
final class Cutter {
  /** A group of peers is large from this many ranges' worth of rows. */
  private static final double LARGE_GROUP = 1.5;

  /** No row has these ties. */
  private static final long BEFORE_PEERS = Long.MIN_VALUE;

  private static final long AFTER_PEERS = Long.MAX_VALUE;

  private final Sample sample;
  private final int ranges;
  private final Ties ties;
  private final Collection<Double> margins;
  private final int gap;
  private final BaseOrdering byKey;
  private final BaseOrdering byPeers;
  private final BaseOrdering byTie;

  /**
   * Each margin asks for a finer cut, so many ranges after each range's start or, if negative,
   * before it. A halo is whole segments, and so a small one stays small.
   */
  Cutter(Sample sample, RowForm form, int ranges, Ties ties, Collection<Double> margins) {
    this.sample = sample;
    this.ranges = ranges;
    this.ties = ties;
    this.margins = margins;
    gap = form.keys().isEmpty() ? 0 : 1;
    byKey = Sample.ordering(form, form.keys().size());
    byPeers = Sample.ordering(form, form.cutOrder().size() - 1);
    byTie = Sample.ordering(form, form.cutOrder().size());
  }

  Cuts cut() {
    List<KeyCuts> keys = new ArrayList<>();
    int segments = gap;
    for (int range = 0; range < ranges; range++) {
      UnsafeRow row = sample.at((range + 0.5) / ranges);
      if (keys.isEmpty() || byKey.compare(keys.get(keys.size() - 1).row(), row) != 0) {
        KeyCuts key = cutKey(row, segments);
        keys.add(key);
        segments = key.endSegment() + gap;
      }
    }
    return new Cuts(keys, segments);
  }

  private KeyCuts cutKey(UnsafeRow key, int firstSegment) {
    Shares shares = sample.sharesOf(key, byKey);
    long parts = Math.round(shares.size() * ranges);
    SortedSet<UnsafeRow> large = new TreeSet<>(byPeers);
    SortedSet<UnsafeRow> starts = new TreeSet<>(byTie);
    for (int part = 1; part < parts; part++) {
      double share = shares.from() + shares.size() * part / parts;
      UnsafeRow row = sample.at(share);
      if (byKey.compare(key, row) == 0) {
        Shares peers = sample.sharesOf(row, byPeers);
        if (ties == Ties.LARGE_GROUPS && peers.size() * ranges >= LARGE_GROUP) {
          large.add(row);
          starts.addAll(List.of(withTie(row, BEFORE_PEERS), withTie(row, AFTER_PEERS)));
        }
        starts.add(allowed(row, large, share > peers.from() + peers.size() / 2));
      }
    }
    List<UnsafeRow> cuts = withMargins(key, starts, large);
    return new KeyCuts(
        key,
        firstSegment,
        cuts,
        Stream.concat(Stream.of(0), starts.stream().map(row -> segmentAt(row, cuts))).toList(),
        large.stream()
            .map(
                row ->
                    new Span(
                        segmentAt(withTie(row, BEFORE_PEERS), cuts),
                        segmentAt(withTie(row, AFTER_PEERS), cuts)))
            .toList());
  }

  private List<UnsafeRow> withMargins(
      UnsafeRow key, SortedSet<UnsafeRow> starts, Set<UnsafeRow> large) {
    SortedSet<UnsafeRow> cuts = new TreeSet<>(starts);
    for (UnsafeRow start : starts) {
      for (double margin : margins) {
        UnsafeRow row = sample.at(sample.sharesOf(start, byTie).from() + margin / ranges);
        if (byKey.compare(key, row) == 0) {
          cuts.add(allowed(row, large, margin > 0));
        }
      }
    }
    return List.copyOf(cuts);
  }

  /** A cut at the row, or else on one side of its peers. */
  private UnsafeRow allowed(UnsafeRow row, Set<UnsafeRow> large, boolean after) {
    return ties == Ties.ANYWHERE || large.contains(row)
        ? row
        : withTie(row, after ? AFTER_PEERS : BEFORE_PEERS);
  }

  private int segmentAt(UnsafeRow cut, List<UnsafeRow> cuts) {
    return Collections.binarySearch(cuts, cut, byTie) + 1;
  }

  private static UnsafeRow withTie(UnsafeRow row, long tie) {
    UnsafeRow copy = row.copy();
    copy.setLong(copy.numFields() - 1, tie);
    return copy;
  }
}
