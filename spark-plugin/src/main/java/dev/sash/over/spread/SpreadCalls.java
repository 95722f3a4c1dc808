package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.major.Collations;
import dev.sash.function.Kind;
import dev.sash.function.Reach;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.FilteredAggregate;
import dev.sash.function.aggregate.Magnitude;
import dev.sash.operator.Jobs;
import dev.sash.over.call.Call;
import dev.sash.over.call.Calls;
import dev.sash.over.call.Carried;
import dev.sash.over.call.HasHalo;
import dev.sash.over.frame.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import scala.collection.immutable.Seq;

/**
 * What a window's calls need to know of the rows that a task does not have, and what each call
 * becomes once that is known. The calls are those that {@code Spreadable} admits.
 */
final class SpreadCalls {
  private final Seq<NamedExpression> results;
  private final List<FilteredAggregate> aggregates = new ArrayList<>();
  private final Map<Integer, Magnitude> magnitudes = new HashMap<>();
  private final List<Halo> halos = new ArrayList<>();
  private final Map<Call, Function<RangeContext, Expression>> rewrites = new HashMap<>();
  private Ties ties = Ties.ANYWHERE;
  private boolean local = true;
  private boolean groups;
  private boolean sortedSummaries;
  private boolean heedsOthersTies;

  SpreadCalls(Seq<NamedExpression> results) {
    this.results = results;
    for (Call call : Call.in(Scala.list(results))) {
      rewrites.put(call, rewrite(call));
      heedsOthersTies |= heedsOthersTies(call);
      local &= isLocal(call);
    }
  }

  List<Halo> halos() {
    return halos;
  }

  Seq<NamedExpression> results() {
    return results;
  }

  boolean hasCalls() {
    return !rewrites.isEmpty();
  }

  Ties ties() {
    return ties;
  }

  /** Whether the calls need only so many rows on each side, so that a task may start at any row. */
  boolean isLocal() {
    return local;
  }

  /** How many rows the calls reach back, or for a positive side, ahead, if they are local. */
  long rowsReached(int side) {
    return halos.stream()
        .mapToLong(halo -> Math.max(0, side * ((Halo.ByRows) halo).offset()))
        .max()
        .orElse(0);
  }

  /** Whether a summary must tell more than the number of its rows. */
  boolean needsValues() {
    return groups || !aggregates.isEmpty();
  }

  /** Whether their values in one range can depend on the order of ties in another. */
  boolean heedsOthersTies() {
    return heedsOthersTies;
  }

  Summarizer summarizer(RowForm form, Seq<Attribute> columns, boolean seeksLooseTies) {
    return new Summarizer(form, columns, List.copyOf(aggregates), groups, seeksLooseTies);
  }

  /** Empty if anything might overflow: one task then finds out whether it does. */
  Optional<Summaries> summaries(
      List<Summary> found, List<KeyCuts.Span> spans, Seq<Attribute> columns) {
    AggregateDriver driver = new AggregateDriver(aggregates, columns);
    return Jobs.unlessItFails(
            () ->
                Summaries.of(found, spans, driver)
                    .filter(summaries -> canRegroup(summaries.totals()))
                    .filter(summaries -> halos.stream().allMatch(each -> each.holdsFor(summaries))))
        .flatMap(Function.identity());
  }

  boolean sortedSummaries() {
    return sortedSummaries || groups;
  }

  /** Whether no sum can overflow, however its values are grouped. */
  private boolean canRegroup(InternalRow totals) {
    return magnitudes.entrySet().stream()
        .allMatch(entry -> entry.getValue().isSafe(totals, entry.getKey()));
  }

  Seq<NamedExpression> resultsIn(RangeContext task) {
    return Scala.seq(
        Calls.replaced(results, call -> Objects.requireNonNull(rewrites.get(call)).apply(task)));
  }

  private Function<RangeContext, Expression> rewrite(Call call) {
    Expression function = call.function();
    Kind kind = call.kind();
    if (kind.isRanking()) {
      allow(kind.ranksPeersAlike() ? Ties.LARGE_GROUPS : Ties.ANYWHERE);
      groups |= kind == Kind.DENSE_RANK;
      return task -> Ranks.rewrite(call.window(), task);
    } else if (function instanceof HasHalo halo) {
      int count = countOf(halo.counted());
      halos.addAll(List.of(new Halo.ByRows(count, -1), new Halo.ByRows(count, 1)));
      return task -> call.window();
    }
    Frame frame = call.frame();
    boolean fromStart = frame.lower() instanceof UnboundedPreceding$;
    boolean toEnd = frame.upper() instanceof UnboundedFollowing$;
    if (!frame.byRows()) {
      boolean endsAtPeers =
          (fromStart && frame.upper() instanceof CurrentRow$)
              || (toEnd && frame.lower() instanceof CurrentRow$ && kind != Kind.NTH_VALUE);
      allow(endsAtPeers ? Ties.LARGE_GROUPS : Ties.NEVER);
    }
    reach(call, frame.lower());
    reach(call, frame.upper());
    if (function instanceof NthValue nth && (fromStart || toEnd)) {
      return nthValue(call, nth, fromStart, toEnd);
    }
    // A halo's own frames are cut short, and may overflow where the whole ones would not.
    Magnitude.of(function).forEach(magnitude -> watch(magnitude, function));
    if (!fromStart && !toEnd) {
      return task -> call.window();
    }
    int aggregate = add(call.aggregate());
    sortedSummaries |= heedsOrder(call);
    DataType type = function.dataType();
    if (fromStart && toEnd) {
      return task -> new Literal(task.summaries().totals().get(aggregate, type), type);
    }
    return task -> {
      Summaries summaries = task.summaries();
      Optional<KeyCuts.Span> peers = task.peers().filter(span -> !frame.byRows());
      if (peers.isPresent()) {
        InternalRow values =
            fromStart
                ? summaries.resultsBefore(peers.get().to())
                : summaries.resultsFrom(peers.get().from());
        return new Literal(values.get(aggregate, type), type);
      }
      return Carried.window(
          call.window(),
          fromStart
              ? summaries.carryBefore(aggregate, task.range().first())
              : summaries.carryFrom(aggregate, task.range().end()));
    };
  }

  private void allow(Ties most) {
    ties = ties.and(most);
  }

  /** In a covariance, the place of an infinity decides whether the result is infinite or NaN. */
  private void watch(Magnitude magnitude, Expression function) {
    FilteredAggregate sum =
        function.children().size() > 1
            ? FilteredAggregate.of(magnitude.sum().function())
            : magnitude.sum();
    magnitudes.put(add(sum), magnitude);
  }

  private void reach(Call call, Expression bound) {
    Frame frame = call.frame();
    if (bound instanceof SpecialFrameBoundary) {
      return;
    } else if (bound instanceof Reach own) {
      if (!own.isRunning()) {
        halos.add(
            new ReachHalo(
                TypeUtils.getInterpretedOrdering(own.time().dataType()),
                add(FilteredAggregate.of(new Min(own.time()))),
                add(FilteredAggregate.of(new Max(own.upper().value())))));
      }
    } else if (frame.byRows()) {
      int count = frame.ignoringNullsOf().map(this::countOf).orElse(Summaries.ALL_ROWS);
      halos.add(new Halo.ByRows(count, number(bound)));
    } else {
      SortOrder sort = call.window().windowSpec().orderSpec().head();
      int min = add(FilteredAggregate.of(new Min(sort.child())));
      int max = add(FilteredAggregate.of(new Max(sort.child())));
      halos.add(new OffsetHalo(sort, bound, min, max));
    }
  }

  /** A frame from the start has one value, wherever it lies. One to the end has it in the halo. */
  private Function<RangeContext, Expression> nthValue(
      Call call, NthValue nth, boolean fromStart, boolean toEnd) {
    int count = nth.ignoreNulls() ? countOf(nth.input()) : Summaries.ALL_ROWS;
    long n = number(nth.offset());
    if (!fromStart) {
      Expression lower = call.frame().lower();
      long skipped = lower instanceof SpecialFrameBoundary ? 0 : Math.max(0, number(lower));
      halos.add(new Halo.ByRows(count, skipped + n));
      return task -> call.window();
    }
    return task -> {
      Summaries summaries = task.summaries();
      Optional<Integer> commonEnd =
          toEnd
              ? Optional.of(summaries.size())
              : task.peers().filter(span -> !call.frame().byRows()).map(KeyCuts.Span::to);
      long before = summaries.countBefore(count, commonEnd.orElse(task.range().first()));
      if (before >= n) {
        int segment = 0;
        while (summaries.countBefore(count, segment + 1) < n) {
          segment++;
        }
        long index = n - 1 - summaries.countBefore(count, segment);
        return task.finder().valueAt(segment, index, nth.input(), nth.ignoreNulls());
      } else if (commonEnd.isPresent()) {
        return new Literal(null, nth.dataType());
      }
      Expression rest = new Literal((int) (n - before), DataTypes.IntegerType);
      return new WindowExpression(
          new NthValue(nth.input(), rest, nth.ignoreNulls()), call.window().windowSpec());
    };
  }

  private int countOf(Expression value) {
    return add(FilteredAggregate.of(new Count(Scala.seqOf(value))));
  }

  private int add(FilteredAggregate aggregate) {
    if (!aggregates.contains(aggregate)) {
      aggregates.add(aggregate);
    }
    return aggregates.indexOf(aggregate);
  }

  private static long number(Expression constant) {
    return ((Number) constant.eval(InternalRow.empty())).longValue();
  }

  private static boolean isLocal(Call call) {
    if (call.kind().isRanking() || call.function() instanceof HasHalo) {
      return false;
    }
    Frame frame = call.frame();
    return frame.byRows()
        && frame.ignoringNullsOf().isEmpty()
        && !(frame.lower() instanceof UnboundedPreceding$)
        && !(frame.upper() instanceof UnboundedFollowing$);
  }

  private static boolean heedsOthersTies(Call call) {
    // The matches of a join come in no order, so two left rows need not agree on one.
    if (call.kind().isRanking() || call.frame().upper() instanceof Reach) {
      return false;
    }
    Frame frame = call.frame();
    boolean countsRows =
        frame.byRows()
            && !(frame.lower() instanceof SpecialFrameBoundary
                && frame.upper() instanceof SpecialFrameBoundary);
    return countsRows || !call.traits().ignoresOrder();
  }

  /** MIN and MAX keep the first of equal values, such as the two zeros or 'a' and 'A'. */
  private static boolean heedsOrder(Call call) {
    if (call.kind().is(Kind.MIN, Kind.MAX)) {
      DataType type = call.function().dataType();
      return !Collations.isBinaryStable(type)
          || type.existsRecursively(
              part -> part instanceof FloatType || part instanceof DoubleType);
    }
    return !call.traits().ignoresOrder();
  }
}
