package dev.sash.stream.paged;

import dev.sash.stream.RowSizes;
import dev.sash.stream.StoredRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Values in order, each with its number of rows: a B+ tree whose root is stored with the key, and
 * whose other nodes are pages. A change reads and writes one path. Nodes are removed when they are
 * empty and never joined (Sen and Tarjan, "Deletion without rebalancing in multiway search trees").
 */
public final class ValueTree implements Cell {
  /** Makes one summary of the distinct values below a node. */
  public interface Summariser {
    InternalRow ofValues(List<InternalRow> values);

    InternalRow ofSummaries(List<InternalRow> summaries);
  }

  /** A value in a leaf. In a branch, a child and a value that nothing in it is less than. */
  private static final class Entry {
    InternalRow value;
    long rows;
    long values = 1;
    long childId;
    @Nullable InternalRow summary;
    @Nullable List<Entry> child;
    boolean childChanged;

    Entry(InternalRow value) {
      this.value = value;
    }
  }

  private static final int MOST_ENTRIES = 32;
  private static final long MOST_BYTES_HELD = 8 << 20;

  private final StructType entryType;
  private final Comparator<InternalRow> order;
  private final Pager pages;

  /** Its child is the root. */
  private Entry top = new Entry(InternalRow.empty());

  private long lastId;

  /** What was read or added since the nodes were last let go. */
  private long bytesHeld;

  private ValueTree(StructType entryType, Comparator<InternalRow> order, Pager pages) {
    this.entryType = entryType;
    this.order = order;
    this.pages = pages;
  }

  public static ValueTree in(
      KeyState state,
      String name,
      StructType value,
      Comparator<InternalRow> order,
      @Nullable StructType summary) {
    StructType entry =
        new StructType()
            .add("value", value)
            .add("rows", DataTypes.LongType)
            .add("values", DataTypes.LongType)
            .add("child", DataTypes.LongType);
    entry = summary == null ? entry : entry.add("summary", summary);
    return state.add(name, new ValueTree(entry, order, state.pages(name, entry)));
  }

  public long size(boolean distinct) {
    return distinct ? top.values : top.rows;
  }

  /** Adds a row (1) or removes one (-1), and returns how many rows the value now has. */
  public long change(InternalRow value, int rows) {
    limitNodesHeld();
    long count = change(top, value, rows);
    List<Entry> root = child(top);
    if (root.size() > MOST_ENTRIES) {
      Entry lower = branch(root);
      top.child = new ArrayList<>(List.of(lower, split(lower)));
    } else if (root.size() == 1 && !isLeaf(root)) {
      top.child = child(root.get(0));
      pages.remove(root.get(0).childId);
    }
    return count;
  }

  /** The value with so many rows, or so many distinct values, before it. */
  public InternalRow select(long rank, boolean distinct) {
    limitNodesHeld();
    long before = rank;
    Entry found = top;
    do {
      for (Entry entry : child(found)) {
        found = entry;
        long size = distinct ? entry.values : entry.rows;
        if (before < size) {
          break;
        }
        before -= size;
      }
    } while (found.childId != 0);
    return found.value;
  }

  /** Only the nodes whose distinct values have changed are summarised again. */
  public InternalRow summary(Summariser summariser) {
    return summary(top, summariser);
  }

  private InternalRow summary(Entry parent, Summariser summariser) {
    if (parent.summary == null) {
      List<Entry> node = child(parent);
      List<InternalRow> parts = new ArrayList<>(node.size());
      node.forEach(entry -> parts.add(isLeaf(node) ? entry.value : summary(entry, summariser)));
      parent.summary = isLeaf(node) ? summariser.ofValues(parts) : summariser.ofSummaries(parts);
      parent.childChanged |= !isLeaf(node);
      bytesHeld += RowSizes.of(parent.summary);
      if (bytesHeld > MOST_BYTES_HELD) {
        writeBelow(node);
      }
    }
    return parent.summary;
  }

  private long change(Entry parent, InternalRow value, int rows) {
    List<Entry> node = child(parent);
    int index = lastNotAbove(node, value);
    long count;
    if (isLeaf(node)) {
      if (index < 0 || order.compare(node.get(index).value, value) != 0) {
        node.add(++index, new Entry(value));
        bytesHeld += RowSizes.of(value);
      }
      node.get(index).rows += rows;
      count = node.get(index).rows;
    } else {
      if (index < 0) {
        node.get(++index).value = value;
      }
      Entry entry = node.get(index);
      count = change(entry, value, rows);
      if (entry.rows == 0) {
        pages.remove(entry.childId);
      } else if (child(entry).size() > MOST_ENTRIES) {
        node.add(index + 1, split(entry));
      }
    }
    if (node.get(index).rows == 0) {
      node.remove(index);
    }
    parent.childChanged = true;
    parent.rows += rows;
    if (count == 0 || count == rows) {
      parent.values += rows;
      parent.summary = null;
    }
    return count;
  }

  private int lastNotAbove(List<Entry> node, InternalRow value) {
    int low = -1;
    for (int high = node.size() - 1; low < high; ) {
      int middle = (low + high + 1) >> 1;
      if (order.compare(node.get(middle).value, value) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Moves the upper half of a child to a new one. */
  private Entry split(Entry lower) {
    List<Entry> half = child(lower).subList(MOST_ENTRIES / 2, child(lower).size());
    Entry upper = branch(new ArrayList<>(half));
    half.clear();
    lower.rows -= upper.rows;
    lower.values -= upper.values;
    lower.summary = null;
    return upper;
  }

  private Entry branch(List<Entry> node) {
    Entry parent = over(node);
    parent.childId = ++lastId;
    parent.childChanged = true;
    return parent;
  }

  private static Entry over(List<Entry> node) {
    Entry parent = new Entry(node.isEmpty() ? InternalRow.empty() : node.get(0).value);
    parent.child = node;
    parent.values = 0;
    for (Entry entry : node) {
      parent.rows += entry.rows;
      parent.values += entry.values;
    }
    return parent;
  }

  private static boolean isLeaf(List<Entry> node) {
    return node.isEmpty() || node.get(0).childId == 0;
  }

  private List<Entry> child(Entry parent) {
    if (parent.child == null) {
      List<InternalRow> page = pages.read(parent.childId);
      parent.child = entries(page);
      bytesHeld += RowSizes.ofAll(page);
    }
    return parent.child;
  }

  private void limitNodesHeld() {
    if (bytesHeld > MOST_BYTES_HELD) {
      writeBelow(child(top));
      bytesHeld = 0;
    }
  }

  private void writeBelow(List<Entry> node) {
    for (Entry entry : node) {
      if (entry.child != null && entry.childChanged) {
        writeBelow(entry.child);
        pages.write(entry.childId, rows(entry.child));
      }
      entry.child = null;
      entry.childChanged = false;
    }
  }

  private static List<InternalRow> rows(List<Entry> node) {
    return node.stream()
        .map(each -> StoredRows.row(each.value, each.rows, each.values, each.childId, each.summary))
        .toList();
  }

  private static List<Entry> entries(List<InternalRow> stored) {
    List<Entry> node = new ArrayList<>(stored.size() + 1);
    for (InternalRow row : stored) {
      Entry entry = new Entry(StoredRows.struct(row, 0));
      entry.rows = row.getLong(1);
      entry.values = row.getLong(2);
      entry.childId = row.getLong(3);
      entry.summary = row.numFields() > 4 ? StoredRows.struct(row, 4) : null;
      node.add(entry);
    }
    return node;
  }

  @Override
  public DataType type() {
    return new StructType()
        .add("last_page", DataTypes.LongType)
        .add("root", DataTypes.createArrayType(entryType));
  }

  @Override
  public void load(@Nullable Object stored) {
    InternalRow tree = (InternalRow) stored;
    lastId = tree == null ? 0 : tree.getLong(0);
    top = over(entries(tree == null ? List.of() : StoredRows.in(tree, 1)));
    bytesHeld = 0;
  }

  @Override
  public Object save() {
    writeBelow(child(top));
    return StoredRows.row(lastId, new GenericArrayData(rows(child(top)).toArray()));
  }

  @Override
  public void erase() {
    if (!isLeaf(child(top))) {
      pages.removeAll();
    }
    load(null);
  }
}
