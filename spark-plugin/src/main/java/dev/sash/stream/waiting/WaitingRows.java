package dev.sash.stream.waiting;

import dev.sash.catalyst.state.RowProcessor;
import dev.sash.catalyst.state.WholeStore;
import dev.sash.stream.KeyAlarm;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.AccumulatorV2;

/**
 * The rows that wait in one operator. A task's copy has its micro-batch's changes, and the driver's
 * has their sum since the run began.
 */
public final class WaitingRows extends AccumulatorV2<Long, Long> {
  /** A processor whose waiting rows are reported. */
  public interface Source extends RowProcessor {
    WaitingRows waitingRows();

    /** One with a count of its own, if this one may serve several operators or runs. */
    default Source forOneRun() {
      return this;
    }

    @Override
    default void finish() {
      waitingRows().finish();
    }
  }

  private static final long serialVersionUID = 1L;
  private static final int MOST_TIMES_IN_TASK = 1 << 12;
  private static final int MOST_TIMES_ON_DRIVER = 1 << 16;

  /** On the driver, the last micro-batch of each partition. One that runs twice counts once. */
  private final Map<Integer, Long> batches = new HashMap<>();

  /** In a task, the partitions whose stored rows the driver already knows. */
  private final BitSet counted = new BitSet();

  private boolean isFinished;
  private long rows;

  /** For each time, how many keys' oldest waiting row has it. */
  private TimeCounts oldest;

  private WaitingRows(int mostTimes) {
    oldest = new TimeCounts(mostTimes);
  }

  /** For a processor that is being planned. */
  public static WaitingRows create() {
    WaitingRows total = new WaitingRows(MOST_TIMES_ON_DRIVER);
    SparkSession.active().sparkContext().register(total);
    return total;
  }

  /** Starts a task, and returns whether it must first report the rows that are stored. */
  public synchronized boolean open(WholeStore store) {
    batches.put(TaskContext.getPartitionId(), store.batch());
    return !counted.get(TaskContext.getPartitionId());
  }

  /** A key's waiting rows have changed. A key with none has the time {@link KeyAlarm#NEVER}. */
  public synchronized void change(long moreRows, long oldestBefore, long oldestNow) {
    rows += moreRows;
    if (oldestBefore != oldestNow) {
      count(oldestBefore, -1);
      count(oldestNow, 1);
    }
  }

  private synchronized void finish() {
    isFinished = true;
  }

  private void count(long time, int keys) {
    if (time != KeyAlarm.NEVER) {
      oldest.add(time, keys);
    }
  }

  synchronized OptionalLong oldestTime() {
    return oldest.earliest();
  }

  @Override
  public synchronized void merge(AccumulatorV2<Long, Long> other) {
    WaitingRows task = (WaitingRows) other;
    if (task.isFinished && isNews(task)) {
      include(task);
    }
  }

  private void include(WaitingRows other) {
    batches.putAll(other.batches);
    rows += other.rows;
    oldest.addAll(other.oldest);
  }

  private boolean isNews(WaitingRows task) {
    return task.batches.entrySet().stream()
        .anyMatch(each -> each.getValue() > batches.getOrDefault(each.getKey(), -1L));
  }

  @Override
  public synchronized WaitingRows copyAndReset() {
    WaitingRows task = new WaitingRows(MOST_TIMES_IN_TASK);
    batches.keySet().forEach(task.counted::set);
    return task;
  }

  @Override
  public synchronized WaitingRows copy() {
    WaitingRows copy = new WaitingRows(MOST_TIMES_ON_DRIVER);
    copy.include(this);
    copy.isFinished = isFinished;
    return copy;
  }

  @Override
  public synchronized void reset() {
    batches.clear();
    rows = 0;
    oldest = new TimeCounts(MOST_TIMES_ON_DRIVER);
  }

  @Override
  public synchronized boolean isZero() {
    return batches.isEmpty();
  }

  @Override
  public synchronized void add(Long moreRows) {
    rows += moreRows;
  }

  @Override
  public synchronized Long value() {
    return rows;
  }

  /** An executor's heartbeat sends it while the task changes it. */
  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
  }
}
