package dev.sash.over.frame;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Projections;
import dev.sash.column.ValueLayout;
import dev.sash.memory.BatchBuffer;
import dev.sash.operator.Argument;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DecimalType;
import scala.collection.immutable.Seq;

/** One end of a RANGE frame. */
abstract class RangeBound {
  private long current = -1;

  static RangeBound of(
      Expression bound, Seq<SortOrder> order, Seq<Attribute> input, BatchBuffer rows) {
    boolean peers = bound instanceof CurrentRow$;
    if (order.size() == 1) {
      SortOrder sort = order.head();
      Expression limit = peers ? sort.child() : RangeOffsets.add(sort, bound).orElseThrow();
      // A decimal bound may need more digits than its type has.
      if (ValueLayout.of(sort.dataType()) != ValueLayout.OBJECT
          && (peers || !(sort.dataType() instanceof DecimalType))) {
        OptionalLong shift =
            peers ? OptionalLong.of(0) : RangeOffsets.fixedMicroseconds(sort, bound);
        return new ByKey(rows, sort, limit, shift, input);
      } else if (!peers) {
        return new ByValue(rows, sort, limit, input);
      }
    }
    return new ByPeers(rows, RowOrdering.create(order, input));
  }

  /** Negative if the candidate row sorts before the current row's bound, positive if after. */
  final int compare(long candidate, long currentRow) {
    if (currentRow != current) {
      moveTo(currentRow);
      current = currentRow;
    }
    return compare(candidate);
  }

  abstract void moveTo(long currentRow);

  abstract int compare(long candidate);

  /** One primitive-backed key, compared as a long. */
  private static final class ByKey extends RangeBound {
    private final Argument candidateKey;
    private final Argument currentKey;
    private final Argument limit;
    private final boolean hasShift;
    private final long shift;
    private final int direction;
    private final int nullOrder;
    private boolean boundIsNull;
    private long bound;

    /** The candidate that stopped one row is the first of the next. */
    private long lastCandidate = -1;

    private boolean candidateIsNull;
    private long candidateValue;

    ByKey(
        BatchBuffer rows,
        SortOrder sort,
        Expression limit,
        OptionalLong shift,
        Seq<Attribute> input) {
      this.candidateKey = new Argument(sort.child(), input, rows);
      this.currentKey = new Argument(sort.child(), input, rows);
      this.limit = new Argument(limit, input, rows);
      this.hasShift = shift.isPresent();
      this.shift = shift.orElse(0);
      this.direction = sort.isAscending() ? 1 : -1;
      this.nullOrder = sort.nullOrdering() instanceof NullsFirst$ ? -1 : 1;
    }

    @Override
    void moveTo(long currentRow) {
      if (hasShift) {
        boundIsNull = !currentKey.read(currentRow);
        long own = currentKey.key();
        bound = own + shift;
        if (bound < own == shift < 0) {
          return;
        }
        // It overflowed, and Spark's expression decides what that means.
      }
      boundIsNull = !limit.read(currentRow);
      bound = limit.key();
    }

    @Override
    int compare(long candidate) {
      if (candidate != lastCandidate) {
        lastCandidate = candidate;
        candidateIsNull = !candidateKey.read(candidate);
        candidateValue = candidateKey.key();
      }
      if (candidateIsNull) {
        return boundIsNull ? 0 : nullOrder;
      }
      return boundIsNull ? -nullOrder : direction * Long.compare(candidateValue, bound);
    }
  }

  /** An offset from a key of any other type. */
  private static final class ByValue extends RangeBound {
    private final BatchBuffer.Cursor candidates;
    private final BatchBuffer.Cursor currents;
    private final MutableProjection key;
    private final MutableProjection limit;
    private final BaseOrdering ordering;

    ByValue(BatchBuffer rows, SortOrder sort, Expression limit, Seq<Attribute> input) {
      this.candidates = rows.cursor();
      this.currents = rows.cursor();
      this.key = Projections.projection(List.of(Projections.bind(sort.child(), input)));
      this.limit = Projections.projection(List.of(Projections.bind(limit, input)));
      Expression value = new BoundReference(0, sort.dataType(), true);
      this.ordering =
          RowOrdering.create(
              Scala.seqOf(
                  new SortOrder(value, sort.direction(), sort.nullOrdering(), Scala.seqOf())),
              Scala.seqOf());
    }

    @Override
    void moveTo(long currentRow) {
      limit.apply(currents.at(currentRow));
    }

    @Override
    int compare(long candidate) {
      return ordering.compare(key.apply(candidates.at(candidate)), limit.currentValue());
    }
  }

  /** CURRENT ROW, under any ORDER BY. */
  private static final class ByPeers extends RangeBound {
    private final BatchBuffer.Cursor candidates;
    private final BatchBuffer.Cursor currents;
    private final BaseOrdering ordering;

    ByPeers(BatchBuffer rows, BaseOrdering ordering) {
      this.candidates = rows.cursor();
      this.currents = rows.cursor();
      this.ordering = ordering;
    }

    @Override
    void moveTo(long currentRow) {
      currents.at(currentRow);
    }

    @Override
    int compare(long candidate) {
      return ordering.compare(candidates.at(candidate), currents.row());
    }
  }
}
