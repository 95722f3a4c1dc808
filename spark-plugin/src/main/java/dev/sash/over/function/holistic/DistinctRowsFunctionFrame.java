package dev.sash.over.function.holistic;

import dev.sash.aggregate.DistinctSet;
import dev.sash.over.framing.Argument;
import dev.sash.over.function.Call;
import dev.sash.over.function.Fold;
import dev.sash.over.function.FrameContext;
import dev.sash.over.function.RemovingFunctionFrame;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.PagedRecords;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;

/**
 * COLLECT_SET, and any aggregate with DISTINCT, in O(distinct values): Spark's function is given
 * only each value's first row in the frame. Each row links to the next with its value, which
 * becomes the first when that one leaves.
 */
public final class DistinctRowsFunctionFrame extends RemovingFunctionFrame {
  private static final long NO_NEXT = -1;
  private static final int INITIAL_CAPACITY = 16;

  private final Fold fold;
  private final boolean isSet;

  /** Rows get tickets from 1 as they enter. This has each value's latest. */
  private final DistinctSet latestTickets;

  private final PagedRecords links;
  private final PagedRecords.Cursor newLinks;
  private final PagedRecords.Cursor earlierLinks;
  private final PagedRecords.Cursor oldestLinks;
  private final MemoryBudget budget;
  private long oldestTicket = 1;
  private long nextTicket = 1;

  /** The first rows' positions, ascending. */
  private long[] firsts = new long[INITIAL_CAPACITY];

  private int size;
  private long newest;
  private boolean valuesChanged;
  private boolean endedInRepeat;

  public static boolean accepts(Call call) {
    return call.distinct()
        || (call.function() instanceof CollectSet && Collected.groupsLikeSql(call.function()));
  }

  public DistinctRowsFunctionFrame(Call call, FrameContext context) {
    super(
        call.withoutDistinct(),
        call.distinct() ? Literal.TrueLiteral() : Collected.marker(call),
        context);
    fold = new Fold(List.of(call.withoutDistinct()), context);
    isSet = !call.distinct();
    latestTickets = context.distinctSet(call);
    links = new PagedRecords(context.pages(), 1);
    newLinks = links.cursor(true);
    earlierLinks = links.cursor(true);
    oldestLinks = links.cursor(false);
    budget = context.pages().budget(call::describe);
  }

  @Override
  protected void add(Argument value, long position) {
    long earlier = latestTickets.put(enteringRow(position), nextTicket);
    link(newLinks, nextTicket++, NO_NEXT);
    newest = position;
    if (earlier != 0) {
      link(earlierLinks, earlier, position);
      return;
    }
    if (size == firsts.length) {
      budget.resize(3L * size * Long.BYTES);
      firsts = Arrays.copyOf(firsts, 2 * size);
    }
    firsts[size++] = position;
    valuesChanged = true;
  }

  /** The row that leaves is always the first of the firsts. */
  @Override
  protected void remove(Argument value, long position) {
    long next = oldestLinks.get(oldestTicket++, 0);
    links.releaseBefore(oldestTicket);
    if (next == NO_NEXT) {
      latestTickets.put(leavingRow(position), 0);
      System.arraycopy(firsts, 1, firsts, 0, --size);
      valuesChanged = true;
    } else {
      int place = ~Arrays.binarySearch(firsts, 0, size, next) - 1;
      System.arraycopy(firsts, 1, firsts, 0, place);
      firsts[place] = next;
    }
  }

  @Override
  protected void clear() {
    latestTickets.clear();
    oldestTicket = nextTicket;
    links.releaseBefore(oldestTicket);
    size = 0;
    valuesChanged = true;
  }

  /**
   * A set does not depend on the order of its rows. Its elements' order depends on the size of a
   * table, which a repeat after the last new value may double, so such a row is given too.
   */
  @Override
  protected void write(boolean changed) {
    boolean endsInRepeat = isSet && size > 0 && firsts[size - 1] != newest;
    if (isSet ? valuesChanged || endsInRepeat != endedInRepeat : changed) {
      fold.clear();
      for (int each = 0; each < size; each++) {
        fold.add(firsts[each]);
      }
      if (endsInRepeat) {
        fold.add(newest);
      }
      fold.evaluate();
      valuesChanged = false;
      endedInRepeat = endsInRepeat;
    }
    fold.write(results, field);
  }

  private static void link(PagedRecords.Cursor cursor, long ticket, long next) {
    int offset = cursor.seek(ticket);
    cursor.words()[offset] = next;
  }
}
