package dev.sash.pattern.engine;

import dev.sash.operator.Slots;
import dev.sash.pattern.match.Presence;
import dev.sash.pattern.match.Trail;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Where a term's value lies, once it has been looked for. */
abstract class TermValue {
  InternalRow row = InternalRow.empty();
  final int ordinal;

  TermValue(int ordinal) {
    this.ordinal = ordinal;
  }

  /** Sets the row, or says that there is none. */
  abstract boolean find();

  /** A column of the input. */
  static final class Column extends TermValue {
    private final Navigator navigator;
    private final Viewpoint viewpoint;
    private final PartitionRows rows;
    private final PartitionRows.Reader reader;
    private final boolean looksAhead;

    Column(int ordinal, Place place, Viewpoint viewpoint, Trail trail, PartitionRows rows) {
      super(ordinal);
      this.navigator = new Navigator(place, viewpoint, trail);
      this.viewpoint = viewpoint;
      this.rows = rows;
      this.reader = rows.reader();
      this.looksAhead = place.moved() > 0;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The reader moves one object from row to row.
    boolean find() {
      long position = navigator.find();
      if (position < viewpoint.firstRow) {
        return false;
      } else if (looksAhead) {
        Presence presence = rows.presence(position);
        if (presence != Presence.PRESENT) {
          viewpoint.lacksRow |= presence == Presence.UNKNOWN;
          return false;
        }
      }
      InternalRow found = reader.at(position);
      // Storing a reference costs a barrier of the collector.
      if (row != found) {
        row = found;
      }
      return true;
    }
  }

  /** The name of the variable that took a row. */
  static final class Classifier extends TermValue {
    private final Navigator navigator;
    private final Trail trail;
    private final InternalRow[] names;

    Classifier(Navigator navigator, Trail trail, List<String> variables) {
      super(0);
      this.navigator = navigator;
      this.trail = trail;
      this.names =
          variables.stream()
              .map(name -> new GenericInternalRow(new Object[] {UTF8String.fromString(name)}))
              .toArray(InternalRow[]::new);
    }

    @Override
    boolean find() {
      long depth = navigator.find() - trail.start();
      if (depth < 0 || depth >= trail.length()) {
        return false;
      }
      row = names[trail.variable(depth)];
      return true;
    }
  }

  /** A number that the search keeps. */
  static final class Counter extends TermValue {
    private final LongSupplier count;

    Counter(LongSupplier count) {
      super(0);
      this.count = count;
      row = new Slots(1, 1);
    }

    @Override
    boolean find() {
      row.setLong(0, count.getAsLong());
      return true;
    }
  }
}
