package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.function.aggregate.StoredKeys;
import dev.sash.stream.TotalOrder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.StructType;

/**
 * One window of a stream. A row of its output is the time, the copied columns, then the calls.
 *
 * @param row starts with the time. An arriving row has the time that decides lateness in its place,
 *     and the true time in a further field if they differ.
 * @param framedFields how many of the row's first fields the frames need
 * @param order the ORDER BY, over a row
 * @param ties the fields that order what that does not
 * @param copied the fields that go to the output, where those of the key follow the row's
 * @param idleTimeout the time without a row that ends what would else wait or stay for ever
 * @param headStart how far its clock runs ahead of Spark's watermark
 * @param firstRows if positive, only so many rows of each key are wanted
 * @param periods the keys that end a partition by themselves
 * @param layout the number of its {@link StateLayout}
 */
record OverProgram(
    StructType row,
    int framedFields,
    List<SortOrder> order,
    List<Integer> ties,
    List<Integer> copied,
    List<Framed> calls,
    long idleTimeout,
    long headStart,
    int firstRows,
    List<KeyPeriod> periods,
    int layout,
    WarmUps warmUps)
    implements Serializable {
  /** A call with a {@code warmUp} other than 0 is null until that {@link WarmUp} is over. */
  public record Framed(Extent extent, StreamCall call, int warmUp) implements Serializable {
    Reach reach() {
      return Reach.of(extent, call.method());
    }

    /** The fields of a row that it reads. */
    List<Integer> fields() {
      Expression framing =
          extent instanceof Extent.ValuesAhead ahead
              ? ahead.value()
              : extent instanceof Extent.Neighbours neighbours ? neighbours.value() : null;
      return Stream.of(call.function(), call.filter(), framing)
          .filter(Objects::nonNull)
          .flatMap(Columns::descendants)
          .filter(BoundReference.class::isInstance)
          .map(field -> ((BoundReference) field).ordinal())
          .distinct()
          .toList();
    }
  }

  /** The same, as it goes on from a checkpoint. */
  OverProgram resumed(List<Framed> resumedCalls, int resumedLayout, WarmUps lacking) {
    return new OverProgram(
        row,
        framedFields,
        order,
        ties,
        copied,
        resumedCalls,
        idleTimeout,
        headStart,
        firstRows,
        periods,
        resumedLayout,
        lacking);
  }

  /** Whether the user's own arrays or maps are stored, in rows or as constants in buffers. */
  boolean hasCollections() {
    return StoredKeys.holdsCollections(row)
        || calls.stream()
            .flatMap(each -> Scala.list(each.call.function().children()).stream())
            .anyMatch(argument -> StoredKeys.holdsCollections(argument.dataType()));
  }

  /** The time without a row after which a key's partition ends. No timeout shortens a frame. */
  long silence() {
    return calls.stream()
        .map(Framed::extent)
        .mapToLong(extent -> Math.max(extent.boundedReach(), extent.isBounded() ? 0 : idleTimeout))
        .max()
        .orElse(0);
  }

  StructType framedRow() {
    return new StructType(Arrays.copyOf(row.fields(), framedFields));
  }

  BaseOrdering peerOrder() {
    return RowOrdering.create(Scala.seq(order), Scala.seqOf());
  }

  /** Total, so that arrival never decides: rows that SQL calls equal go by their bytes. */
  Comparator<InternalRow> rowOrder() {
    List<Expression> values =
        ties.stream()
            .<Expression>map(field -> new BoundReference(field, row.apply(field).dataType(), true))
            .toList();
    return TotalOrder.of(row, order, values);
  }
}
