package dev.sash.memory;

import dev.sash.catalyst.Errors;
import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.Pages;
import dev.sash.sliding.Pages.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.jspecify.annotations.Nullable;

/**
 * One operator's memory, accounted to the task's memory manager. A spill writes out every page that
 * is not pinned. Pages are heap arrays, and a spilled one is never reused, so a value that points
 * into a page stays valid when another operator forces a spill.
 *
 * <p>The memory manager locks itself and then this, so it is never called with this locked.
 */
public final class TaskPages extends MemoryConsumer implements Pages {
  private static final long GRANT_BYTES = 256 << 10;

  /** How far past its grant the operator may go, so that a starved task spills in useful steps. */
  private static final long OVERDRAFT_BYTES = 1 << 20;

  private static final int SPARE_PAGES = 8;

  private final TaskContext task;
  private final Set<TaskPage> pages = new LinkedHashSet<>();
  private final Set<TaskPage> resident = new LinkedHashSet<>();
  private final Deque<long[]> spare = new ArrayDeque<>();
  private final AtomicLong held = new AtomicLong();
  private long peakBytes;
  private long spilledBytes;

  public TaskPages(TaskContext task) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    this.task = task;
  }

  @Override
  public synchronized Page allocate(int words) {
    TaskPage page = new TaskPage(words);
    pages.add(page);
    return page;
  }

  /** The budget of one structure that cannot spill. The error for a lack of memory names it. */
  public MemoryBudget budget(Supplier<String> owner) {
    return new MemoryBudget() {
      private long size;

      @Override
      public void resize(long bytes) {
        long growth = bytes - size;
        size = bytes;
        held.addAndGet(growth);
        if (growth < 0) {
          returnSurplus();
        } else if (!cover() && bytes > OVERDRAFT_BYTES) {
          throw Errors.unchecked(
              new SparkException(
                  ("Not enough memory for %s: it needs %,d bytes for the values in one frame, and"
                          + " they cannot spill. Use a narrower frame, more partitions in PARTITION"
                          + " BY, or more executor memory.")
                      .formatted(owner.get(), bytes)));
        }
      }
    };
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) throws IOException {
    writeUnpinned();
    return keepOnly(held.get());
  }

  void spillNow() {
    try {
      spill();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public long peakBytes() {
    return peakBytes;
  }

  public synchronized long spilledBytes() {
    return spilledBytes;
  }

  /** Gives back what freed pages no longer need, bar enough to avoid asking again at once. */
  public void returnSurplus() {
    if (getUsed() > held.get() + 4 * GRANT_BYTES) {
      keepOnly(held.get() + GRANT_BYTES);
    }
  }

  public void close() {
    synchronized (this) {
      List.copyOf(pages).forEach(TaskPage::free);
      spare.clear();
      held.set(0);
    }
    keepOnly(0);
  }

  /** Asks for what is held and not yet granted. The manager spills others, or this, to find it. */
  private boolean cover() {
    long needed = held.get();
    if (needed > getUsed()) {
      acquireMemory(needed - getUsed() + GRANT_BYTES);
      if (held.get() > getUsed() + OVERDRAFT_BYTES) {
        spillNow();
      }
    }
    peakBytes = Math.max(peakBytes, held.get());
    return held.get() <= getUsed();
  }

  private long keepOnly(long bytes) {
    long surplus = Math.max(0, getUsed() - bytes);
    if (surplus > 0) {
      freeMemory(surplus);
    }
    return surplus;
  }

  private synchronized void writeUnpinned() throws IOException {
    List<TaskPage> unpinned = resident.stream().filter(page -> page.pins == 0).toList();
    List<TaskPage> changed = unpinned.stream().filter(page -> page.copy == null).toList();
    if (!changed.isEmpty()) {
      List<SpillFile.Extent> extents =
          new SpillFile().write(changed.stream().map(TaskPage::contents).toList());
      for (int index = 0; index < changed.size(); index++) {
        TaskPage page = changed.get(index);
        page.copy = extents.get(index);
        spilledBytes += page.bytes();
        task.taskMetrics().incMemoryBytesSpilled(page.bytes());
        task.taskMetrics().incDiskBytesSpilled(extents.get(index).length());
      }
    }
    unpinned.forEach(TaskPage::drop);
    held.addAndGet(-(long) spare.size() * WORDS * Long.BYTES);
    spare.clear();
  }

  private final class TaskPage implements Page {
    private final int length;
    private long @Nullable [] words;
    private SpillFile.@Nullable Extent copy;
    private int pins;

    TaskPage(int length) {
      this.length = length;
    }

    @Override
    public long[] pin(boolean toWrite) {
      task.killTaskIfInterrupted();
      long[] pinned;
      synchronized (TaskPages.this) {
        pins++;
        if (words == null) {
          load();
        }
        if (toWrite) {
          forgetCopy();
        }
        pinned = contents();
      }
      cover();
      return pinned;
    }

    @Override
    public void unpin() {
      synchronized (TaskPages.this) {
        pins--;
      }
    }

    @Override
    public void free() {
      synchronized (TaskPages.this) {
        if (words != null && length == WORDS && spare.size() < SPARE_PAGES) {
          spare.push(words);
          held.addAndGet(bytes());
        }
        drop();
        forgetCopy();
        pages.remove(this);
      }
    }

    private void load() {
      if (length == WORDS && !spare.isEmpty()) {
        words = spare.pop();
      } else {
        words = new long[length];
        held.addAndGet(bytes());
      }
      resident.add(this);
      if (copy != null) {
        copy.file().read(copy, contents());
      }
    }

    private void drop() {
      if (resident.remove(this)) {
        words = null;
        held.addAndGet(-bytes());
      }
    }

    private void forgetCopy() {
      if (copy != null) {
        copy.file().releasePage();
        copy = null;
      }
    }

    private long[] contents() {
      return Objects.requireNonNull(words);
    }

    private long bytes() {
      return (long) length * Long.BYTES;
    }
  }
}
