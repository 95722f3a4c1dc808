package dev.sash.over.frame;

import dev.sash.operator.Partitions;
import java.util.function.Supplier;

/** GROUPS frames, whose offsets count sets of peers. Each end walks from one set to the next. */
final class GroupsFraming extends Framing {
  /** The first row of a group, or the end of the partition if it has too few. */
  private static final class Edge {
    private final RangeBound peers;
    private long group;
    private long position;

    /** The rows from {@code position} to here are peers. */
    private long scanned;

    Edge(RangeBound peers) {
      this.peers = peers;
    }

    void restart(long partitionStart) {
      group = 0;
      position = partitionStart;
      scanned = partitionStart;
    }

    /** False if that depends on rows which have not come. */
    boolean moveTo(long wanted, long partitionEnd, boolean complete) {
      for (; group < wanted && position < partitionEnd; group++) {
        scanned = Math.max(scanned, position + 1);
        while (scanned < partitionEnd && peers.compare(scanned, position) == 0) {
          scanned++;
        }
        if (scanned == partitionEnd && !complete) {
          return false;
        }
        position = scanned;
      }
      return true;
    }
  }

  private final long startOffset;
  private final long endOffset;
  private final Edge start;
  private final Edge end;
  private final Edge nextGroup;
  private long partition = -1;
  private long group;

  /** The offsets are inclusive, as in SQL. */
  GroupsFraming(Partitions partitions, Supplier<RangeBound> peers, long lower, long upper) {
    super(partitions);
    startOffset = lower;
    endOffset = upper + 1;
    start = new Edge(peers.get());
    end = new Edge(peers.get());
    nextGroup = upper == 0 ? end : new Edge(peers.get());
  }

  @Override
  void advance(long stop, long partitionStart, long partitionEnd, boolean complete) {
    if (partition != partitionStart) {
      partition = partitionStart;
      group = 0;
      start.restart(partitionStart);
      end.restart(partitionStart);
      nextGroup.restart(partitionStart);
    }
    while (next < stop
        && nextGroup.moveTo(group + 1, partitionEnd, complete)
        && end.moveTo(group + endOffset, partitionEnd, complete)
        && start.moveTo(group + startOffset, partitionEnd, complete)) {
      long first = Math.min(start.position, end.position);
      for (long last = Math.min(stop, nextGroup.position); next < last; ) {
        found(first, end.position);
      }
      if (next == nextGroup.position) {
        group++;
      }
    }
  }

  @Override
  public long firstNeeded() {
    long needed = Math.min(end.position, nextGroup.position);
    return startOffset == -RowsFraming.UNBOUNDED ? needed : Math.min(needed, start.position);
  }
}
