package dev.sash.stream.paged;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.StateVariable;
import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one window. Their names, types and order are the stored format: to change any of
 * them, raise {@link #VERSION} and keep a reader for the old ones.
 */
public final class KeyState {
  public static final int VERSION = 1;

  private final KeyStore store;
  private final boolean hasCollections;
  private final Map<String, Cell> named;
  private final List<Cell> cells;
  private final String prefix;

  public KeyState(KeyStore store, boolean hasCollections) {
    this(store, hasCollections, new LinkedHashMap<>(), new ArrayList<>(), "");
  }

  private KeyState(
      KeyStore store,
      boolean hasCollections,
      Map<String, Cell> named,
      List<Cell> cells,
      String prefix) {
    this.store = store;
    this.hasCollections = hasCollections;
    this.named = named;
    this.cells = cells;
    this.prefix = prefix;
  }

  /** The same state, for a part that names its cells without knowing the others. */
  public KeyState within(String part) {
    return new KeyState(store, hasCollections, named, cells, prefix + part + "_");
  }

  public <C extends Cell> C add(String name, C cell) {
    named.put(prefix + name, cell);
    cells.add(cell);
    return cell;
  }

  public Counter counter(String name) {
    return add(name, new Counter());
  }

  public PagedLog log(String name, StructType row) {
    return add(name, new PagedLog(row, pages(name, row), 0));
  }

  /** Numbered lists of items, in a variable of their own. */
  public Pager pages(String name, StructType item) {
    StructType page = new StructType().add("items", DataTypes.createArrayType(item));
    return new Pager(variable(prefix + name, page).numbered(store));
  }

  /** The variable of the keys' rows, which have these fields and then the cells. */
  public StoredValue variable(StructType first) {
    StructType type = first;
    for (Map.Entry<String, Cell> cell : named.entrySet()) {
      type = type.add(cell.getKey(), cell.getValue().type());
    }
    return variable("keys", type).value(store);
  }

  private StateVariable variable(String name, StructType type) {
    return new StateVariable(name, VERSION, type.asNullable(), hasCollections);
  }

  public void load(@Nullable InternalRow stored) {
    int field = stored == null ? 0 : stored.numFields() - cells.size();
    for (Cell cell : cells) {
      cell.load(stored == null ? null : StoredRows.field(stored, field++));
    }
  }

  /** A key's row, whose first fields are left to the caller. */
  public InternalRow save(int firstFields) {
    Object[] fields = new Object[firstFields + cells.size()];
    for (int cell = 0; cell < cells.size(); cell++) {
      fields[firstFields + cell] = cells.get(cell).save();
    }
    return new GenericInternalRow(fields);
  }

  public void erase() {
    cells.forEach(Cell::erase);
  }
}
