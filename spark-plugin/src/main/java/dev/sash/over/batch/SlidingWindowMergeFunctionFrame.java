package dev.sash.over.batch;

import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ValueLayout;
import dev.sash.function.Traits;
import dev.sash.function.aggregate.AggregateDriver;
import dev.sash.function.aggregate.BufferLayout;
import dev.sash.operator.Slots;
import dev.sash.over.call.Call;
import dev.sash.over.frame.Piece;
import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.TwoStacks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.jspecify.annotations.Nullable;

/**
 * Higher moments, covariances and bit operations in amortised O(1): two stacks over Spark's own
 * update, merge and evaluate expressions. The calls that share a frame share one fixed-width
 * buffer, and the front stack is a spillable array of such buffers. With EXCLUDE each piece has its
 * stacks, and sums of doubles and variances come here too.
 */
final class SlidingWindowMergeFunctionFrame extends FunctionFrame {
  // The rows of the table of buffers. A merge reads the first two as one.
  private static final int LEFT = 0;
  private static final int RIGHT = 1;
  private static final int MERGED = 2;
  private static final int EMPTY = 3;
  private static final int FIRST_BACK = 4;

  /** One call's merge. Calls of one function share the code, which is slow to compile. */
  private record Merge(MutableProjection code, Slots source, Slots target) {}

  private final Slots table;
  private final Slots merged;
  private final int bufferWords;
  private final Supplier<BufferUpdate> newAddToMerged;
  private final Merge[] merges;
  private final AggregateDriver.Results result;
  private final Stacks[] stacks;
  private final int calls;

  /** How many buffers have gone into the merged one. */
  private int parts;

  /** Compiled on first use: few tasks ever rescan a frame. */
  private @Nullable BufferUpdate addToMerged;

  /** It merges by Spark's expressions, and copies buffers as words. */
  static boolean accepts(Call call) {
    return call.traits().merge() == Traits.Merge.ANY_ORDER
        && call.function() instanceof DeclarativeAggregate function
        && function
            .aggBufferAttributes()
            .forall(field -> ValueLayout.of(field.dataType()) != ValueLayout.OBJECT);
  }

  SlidingWindowMergeFunctionFrame(List<Call> calls, FrameContext context) {
    super(context);
    AggregateDriver driver = context.driver(calls);
    BufferLayout buffers = driver.layout();
    table = new Slots(FIRST_BACK + pieces.length, buffers.types().size());
    this.calls = calls.size();
    merged = table.view(MERGED);
    bufferWords = table.numFields() * Slots.WORDS_PER_FIELD;
    driver.initialize(table.view(EMPTY));
    newAddToMerged = () -> new BufferUpdate(driver, merged, context);
    Map<List<Expression>, MutableProjection> code = new HashMap<>();
    merges = new Merge[calls.size()];
    Arrays.setAll(
        merges,
        call ->
            new Merge(
                code.computeIfAbsent(buffers.merge(call, 0), Projections::projection),
                table.view(LEFT, buffers.offset(call)),
                table.view(MERGED, buffers.offset(call))));
    result = driver.results(field);
    stacks = new Stacks[pieces.length];
    Arrays.setAll(stacks, piece -> new Stacks(piece, calls, driver, context));
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      parts = 0;
      for (Stacks each : stacks) {
        each.range.slide(each.piece.starts[index], each.piece.ends[index]);
      }
      if (parts > 1 && overflowed()) {
        foldInRowOrder();
      }
      result.write(merged, results.at(index));
    }
  }

  /** Merges the buffer of later rows into the result. */
  private void append(long[] words, int offset) {
    if (parts++ == 0) {
      System.arraycopy(words, offset, table.words, MERGED * bufferWords, bufferWords);
      return;
    }
    copy(MERGED, LEFT);
    System.arraycopy(words, offset, table.words, RIGHT * bufferWords, bufferWords);
    for (Merge merge : merges) {
      merge.code().target(merge.target()).apply(merge.source());
    }
  }

  private boolean overflowed() {
    for (int call = 0; call < calls; call++) {
      boolean unexplained = true;
      for (Stacks each : stacks) {
        unexplained &=
            each.checks[call].overflowed(merged, each.piece.starts[index], each.piece.ends[index]);
      }
      if (unexplained) {
        return true;
      }
    }
    return false;
  }

  private void foldInRowOrder() {
    if (addToMerged == null) {
      addToMerged = newAddToMerged.get();
    }
    copy(EMPTY, MERGED);
    for (Piece piece : pieces) {
      for (long position = piece.starts[index]; position < piece.ends[index]; position++) {
        addToMerged.add(position);
      }
    }
  }

  private void copy(int from, int to) {
    System.arraycopy(table.words, from * bufferWords, table.words, to * bufferWords, bufferWords);
  }

  /** The two stacks of one piece. */
  private final class Stacks implements TwoStacks.Folds {
    private final TwoStacks range = new TwoStacks(this);
    private final Piece piece;
    private final int back;
    private final BufferUpdate addToSuffix;
    private final BufferUpdate addToBack;
    private final PagedRecords front;
    private final PagedRecords.Cursor frontCursor;
    private final OverflowCheck[] checks;

    Stacks(int number, List<Call> functions, AggregateDriver driver, FrameContext context) {
      piece = pieces[number];
      back = FIRST_BACK + number;
      addToSuffix = new BufferUpdate(driver, table.view(LEFT), context);
      addToBack = new BufferUpdate(driver, table.view(back), context);
      front = new PagedRecords(context.pages(), bufferWords);
      frontCursor = front.cursor(true);
      checks = new OverflowCheck[calls];
      Arrays.setAll(
          checks, call -> new OverflowCheck(functions.get(call), driver.layout(), call, context));
    }

    @Override
    public void clearBack() {
      copy(EMPTY, back);
    }

    @Override
    public void appendToBack(long position) {
      addToBack.add(position);
    }

    /** These functions commute, so a row is put before a suffix by one update, not by a merge. */
    @Override
    public void pushFront(long position, long depth) {
      if (depth == 0) {
        copy(EMPTY, LEFT);
      }
      addToSuffix.add(position);
      int offset = frontCursor.seek(depth);
      System.arraycopy(table.words, LEFT * bufferWords, frontCursor.words(), offset, bufferWords);
    }

    @Override
    public void resultFromBack() {
      append(table.words, back * bufferWords);
    }

    @Override
    public void resultFrom(long depth) {
      int offset = frontCursor.seek(depth);
      append(frontCursor.words(), offset);
      front.releaseAfter(depth);
      resultFromBack();
    }
  }
}
