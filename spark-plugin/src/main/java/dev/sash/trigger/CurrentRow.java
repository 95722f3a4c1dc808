package dev.sash.trigger;

import dev.sash.api.Assignment;
import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.Input;
import java.time.Instant;
import java.time.ZoneId;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The host's current row as a function sees it, and the windows that the assigner gives it. */
final class CurrentRow<S extends Record> implements Input, Assignment<S> {
  private final KeyWindows<S, ?, ?> key;
  private long[] assigned = new long[4];
  private int assignedCount;
  private boolean ascending = true;

  CurrentRow(KeyWindows<S, ?, ?> key) {
    this.key = key;
  }

  void clearAssigned() {
    assignedCount = 0;
    ascending = true;
  }

  /** Leaves each id once, lowest first. */
  void sortAssigned() {
    if (!ascending) {
      Arrays.sort(assigned, 0, assignedCount);
      int distinct = 1;
      for (int index = 1; index < assignedCount; index++) {
        if (assigned[index] != assigned[distinct - 1]) {
          assigned[distinct++] = assigned[index];
        }
      }
      assignedCount = distinct;
      ascending = true;
    }
    key.checkRoomForWindow(assignedCount - 1);
  }

  int assignedCount() {
    return assignedCount;
  }

  long assigned(int index) {
    return assigned[index];
  }

  @Override
  public void add(long id) {
    if (assignedCount == assigned.length) {
      sortAssigned();
      assigned = Arrays.copyOf(assigned, Math.max(assigned.length, 2 * assignedCount));
    }
    ascending &= assignedCount == 0 || assigned[assignedCount - 1] < id;
    assigned[assignedCount++] = id;
  }

  @Override
  public List<Long> openIds() {
    return new Ids(key.openIds());
  }

  @Override
  public S state(long id) {
    OpenWindow<S, ?, ?> window = key.windows.get(id);
    if (window == null) {
      throw key.function.misuse("asked for the state of window " + id + ", which is not open.");
    }
    return window.state();
  }

  @Override
  public Instant time() {
    return key.now();
  }

  @Override
  public <T> @Nullable T get(Column<T> column) {
    return column.type().cast(key.host.value(key.function.indexOf(column)));
  }

  @Override
  public <T> T get(Constant<T> constant) {
    return key.function.get(constant);
  }

  @Override
  public ZoneId sessionZone() {
    return key.function.sessionZone();
  }

  /** Boxes an id only when it is read. */
  private static final class Ids extends AbstractList<Long> implements RandomAccess {
    private final long[] ids;

    Ids(long[] ids) {
      this.ids = ids;
    }

    @Override
    public Long get(int index) {
      return ids[index];
    }

    @Override
    public int size() {
      return ids.length;
    }

    @Override
    public void forEach(Consumer<? super Long> action) {
      for (long id : ids) {
        action.accept(id);
      }
    }
  }
}
