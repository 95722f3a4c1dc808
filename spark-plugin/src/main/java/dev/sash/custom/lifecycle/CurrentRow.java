package dev.sash.custom.lifecycle;

import dev.sash.api.Assignment;
import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.Input;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The host's current row as a function sees it, and the windows that the assigner gives it. */
final class CurrentRow<S extends Record> implements Input, Assignment<S> {
  private final KeyWindows<S, ?, ?> key;
  private long[] assigned = new long[4];
  private int assignedCount;

  CurrentRow(KeyWindows<S, ?, ?> key) {
    this.key = key;
  }

  void clearAssigned() {
    assignedCount = 0;
  }

  int assignedCount() {
    return assignedCount;
  }

  long assigned(int index) {
    return assigned[index];
  }

  @Override
  public void add(long id) {
    int found = Arrays.binarySearch(assigned, 0, assignedCount, id);
    if (found >= 0) {
      return;
    }
    key.checkRoomForWindow(assignedCount);
    if (assignedCount == assigned.length) {
      assigned = Arrays.copyOf(assigned, 2 * assignedCount);
    }
    int position = -found - 1;
    System.arraycopy(assigned, position, assigned, position + 1, assignedCount - position);
    assigned[position] = id;
    assignedCount++;
  }

  @Override
  public List<Long> openIds() {
    return List.copyOf(key.windows.keySet());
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
}
