package dev.sash.stream.paged;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.state.KeyStore;
import dev.sash.catalyst.state.StoredPages;
import dev.sash.catalyst.state.StoredValue;
import dev.sash.stream.HeldRows;
import dev.sash.stream.StateVariable;
import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final @Nullable KeyStore store;
  private final boolean hasCollections;
  private final int layout;
  private final Map<String, Cell> named;
  private final Map<String, Pager> pagers;
  private final List<Cell> cells;
  private final String prefix;

  public KeyState(KeyStore store, boolean hasCollections) {
    this(store, hasCollections, 1);
  }

  /**
   * Cells in variables of their own.
   *
   * @param store null to learn only the cells' names and types
   * @param layout Spark never lets a variable change its type, so a changed query takes a new
   *     number
   */
  public KeyState(@Nullable KeyStore store, boolean hasCollections, int layout) {
    this.store = store;
    this.hasCollections = hasCollections;
    this.layout = layout;
    this.named = new LinkedHashMap<>();
    this.pagers = new LinkedHashMap<>();
    this.cells = new ArrayList<>();
    this.prefix = "";
  }

  private KeyState(KeyState whole, String prefix) {
    this.store = whole.store;
    this.hasCollections = whole.hasCollections;
    this.layout = whole.layout;
    this.named = whole.named;
    this.pagers = whole.pagers;
    this.cells = whole.cells;
    this.prefix = prefix;
  }

  /** The same state, for a part that names its cells without knowing the others. */
  public KeyState within(String part) {
    return new KeyState(this, prefix + part + "_");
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
    Pager pager =
        new Pager(store == null ? null : variable(prefix + name, page).numbered(store), item);
    pagers.put(prefix + name, pager);
    return pager;
  }

  /** The pages of a cell, if it has any. */
  public Optional<Pager> pagesOf(String cell) {
    return Optional.ofNullable(pagers.get(cell));
  }

  /** The pages of the rows that wait for the watermark. */
  public StoredPages heldPages(StructType row) {
    StateVariable pages = HeldRows.pageVariable(row);
    return variable(pages.name(), pages.type()).numbered(requireNonNull(store));
  }

  /** The variable of the keys' rows, which have these fields and then the cells. */
  public StoredValue variable(StructType first) {
    return variable("keys", type(first)).value(requireNonNull(store));
  }

  /** The type of a key's row. */
  public StructType type(StructType first) {
    StructType type = first;
    for (Map.Entry<String, Cell> cell : named.entrySet()) {
      type = type.add(cell.getKey(), cell.getValue().type());
    }
    return type.asNullable();
  }

  /** What Spark calls the variable of the keys' rows ("keys"), or of a cell's pages. */
  public String storedName(String name) {
    return variable(name, new StructType()).storedName();
  }

  private StateVariable variable(String name, StructType type) {
    return new StateVariable(
        layout == 1 ? name : name + "_" + layout, VERSION, type.asNullable(), hasCollections);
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
