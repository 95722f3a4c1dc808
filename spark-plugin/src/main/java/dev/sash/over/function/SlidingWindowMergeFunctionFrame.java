package dev.sash.over.function;

import dev.sash.aggregate.AggregateDriver;
import dev.sash.aggregate.BufferLayout;
import dev.sash.catalyst.Projections;
import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.TwoStacks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.jspecify.annotations.Nullable;

/**
 * Higher moments, covariances and bit operations in amortised O(1): two stacks over Spark's own
 * update, merge and evaluate expressions. The calls that share a frame share one fixed-width
 * buffer, and the front stack is a spillable array of such buffers.
 */
final class SlidingWindowMergeFunctionFrame extends FunctionFrame implements TwoStacks.Folds {
  // The rows of the table of buffers. A merge reads the first two as one.
  private static final int SUFFIX = 0;
  private static final int BACK = 1;
  private static final int MERGED = 2;
  private static final int EMPTY = 3;

  /** One call's merge. Calls of one function share the code, which is slow to compile. */
  private record Merge(MutableProjection code, Slots source, Slots target) {}

  private final Slots table;
  private final Slots back;
  private final Slots merged;
  private final int bufferWords;
  private final BufferUpdate addToSuffix;
  private final BufferUpdate addToBack;
  private final Supplier<BufferUpdate> newAddToMerged;
  private final Merge[] merges;
  private final AggregateDriver.Results result;
  private final PagedRecords front;
  private final PagedRecords.Cursor frontCursor;
  private final OverflowCheck[] overflowChecks;
  private final TwoStacks stacks;

  /** Compiled on first use: few tasks ever rescan a frame. */
  private @Nullable BufferUpdate addToMerged;

  /** Admitted by name: rank-like functions are declarative too, but cannot merge. */
  static boolean accepts(Expression function) {
    return function instanceof CentralMomentAgg
        || function instanceof Covariance
        || function instanceof PearsonCorrelation
        || function instanceof RegrSlope
        || function instanceof RegrIntercept
        || function instanceof BitAggregate;
  }

  SlidingWindowMergeFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    AggregateDriver driver = context.driver(calls);
    BufferLayout buffers = driver.layout();
    table = new Slots(EMPTY + 1, buffers.types().size());
    back = table.view(BACK);
    merged = table.view(MERGED);
    bufferWords = table.numFields() * Slots.WORDS_PER_FIELD;
    driver.initialize(table.view(EMPTY));
    addToSuffix = new BufferUpdate(driver, table.view(SUFFIX), context);
    addToBack = new BufferUpdate(driver, back, context);
    newAddToMerged = () -> new BufferUpdate(driver, merged, context);
    Map<List<Expression>, MutableProjection> code = new HashMap<>();
    merges = new Merge[calls.size()];
    Arrays.setAll(
        merges,
        call ->
            new Merge(
                code.computeIfAbsent(buffers.merge(call, 0), Projections::projection),
                table.view(SUFFIX, buffers.offset(call)),
                table.view(MERGED, buffers.offset(call))));
    result = driver.results(field);
    front = new PagedRecords(context.pages(), bufferWords);
    frontCursor = front.cursor(true);
    overflowChecks =
        IntStream.range(0, calls.size())
            .mapToObj(call -> new OverflowCheck(calls.get(call), buffers, call, context))
            .toArray(OverflowCheck[]::new);
    stacks = new TwoStacks(this);
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      results.at(index);
      stacks.slide(starts[index], ends[index]);
    }
  }

  @Override
  public void clearBack() {
    clear(BACK);
  }

  @Override
  public void appendToBack(long position) {
    addToBack.add(position);
  }

  /** These functions commute, so a row is put before a suffix by one update, not by a merge. */
  @Override
  public void pushFront(long position, long depth) {
    if (depth == 0) {
      clear(SUFFIX);
    }
    addToSuffix.add(position);
    int offset = frontCursor.seek(depth);
    System.arraycopy(table.words, SUFFIX * bufferWords, frontCursor.words(), offset, bufferWords);
  }

  @Override
  public void resultFromBack() {
    result.write(back, results);
  }

  @Override
  public void resultFrom(long depth) {
    int offset = frontCursor.seek(depth);
    System.arraycopy(frontCursor.words(), offset, table.words, SUFFIX * bufferWords, bufferWords);
    front.releaseAfter(depth);
    for (Merge merge : merges) {
      merge.code().target(merge.target()).apply(merge.source());
    }
    for (OverflowCheck check : overflowChecks) {
      if (check.overflowed(merged, starts[index], ends[index])) {
        foldInRowOrder();
        break;
      }
    }
    result.write(merged, results);
  }

  private void foldInRowOrder() {
    if (addToMerged == null) {
      addToMerged = newAddToMerged.get();
    }
    clear(MERGED);
    for (long position = starts[index]; position < ends[index]; position++) {
      addToMerged.add(position);
    }
  }

  private void clear(int buffer) {
    System.arraycopy(
        table.words, EMPTY * bufferWords, table.words, buffer * bufferWords, bufferWords);
  }
}
