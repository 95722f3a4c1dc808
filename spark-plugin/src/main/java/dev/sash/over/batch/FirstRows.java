package dev.sash.over.batch;

import dev.sash.function.aggregate.DistinctSet;
import dev.sash.over.call.Call;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.PagedRecords;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Each value's first row in a queue of rows. Each row links to the next with its value, which
 * becomes the first when that one leaves.
 */
final class FirstRows {
  private static final long NO_NEXT = -1;
  private static final int INITIAL_CAPACITY = 16;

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

  FirstRows(Call call, FrameContext context) {
    latestTickets = context.distinctSet(call);
    links = new PagedRecords(context.pages(), 1);
    newLinks = links.cursor(true);
    earlierLinks = links.cursor(true);
    oldestLinks = links.cursor(false);
    budget = context.pages().budget(call::describe);
  }

  /** Says whether the row's value is new. */
  boolean add(InternalRow row, long position) {
    long earlier = latestTickets.put(row, nextTicket);
    link(newLinks, nextTicket++, NO_NEXT);
    if (earlier != 0) {
      link(earlierLinks, earlier, position);
      return false;
    }
    if (size == firsts.length) {
      budget.resize(3L * size * Long.BYTES);
      firsts = Arrays.copyOf(firsts, 2 * size);
    }
    firsts[size++] = position;
    return true;
  }

  /** Removes the oldest row, always the first of the firsts, and says whether its value is gone. */
  boolean remove(InternalRow row) {
    long next = oldestLinks.get(oldestTicket++, 0);
    links.releaseBefore(oldestTicket);
    if (next == NO_NEXT) {
      latestTickets.put(row, 0);
      System.arraycopy(firsts, 1, firsts, 0, --size);
      return true;
    }
    int place = ~Arrays.binarySearch(firsts, 0, size, next) - 1;
    System.arraycopy(firsts, 1, firsts, 0, place);
    firsts[place] = next;
    return false;
  }

  void clear() {
    latestTickets.clear();
    oldestTicket = nextTicket;
    links.releaseBefore(oldestTicket);
    size = 0;
  }

  /** Whether it has rows, and the last new value came before this one. */
  boolean endsBefore(long position) {
    return size > 0 && firsts[size - 1] != position;
  }

  void addTo(Fold fold) {
    for (int each = 0; each < size; each++) {
      fold.add(firsts[each]);
    }
  }

  private static void link(PagedRecords.Cursor cursor, long ticket, long next) {
    int offset = cursor.seek(ticket);
    cursor.words()[offset] = next;
  }
}
