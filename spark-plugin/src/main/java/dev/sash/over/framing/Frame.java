package dev.sash.over.framing;

import dev.sash.memory.BatchBuffer;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import scala.collection.immutable.Seq;

/**
 * What decides a function's frames. Functions with equal frames share one {@link Framing}.
 *
 * @param ignoringNullsOf the input of a LAG or LEAD that counts only its non-null values
 */
public record Frame(
    boolean byRows, Expression lower, Expression upper, Optional<Expression> ignoringNullsOf) {
  public static Frame of(WindowExpression window) {
    if (window.windowFunction() instanceof FrameLessOffsetWindowFunction function) {
      Expression offset = function.fakeFrame().lower();
      boolean skips = function.ignoreNulls() && rows(offset).orElse(0) != 0;
      return new Frame(
          true, offset, offset, skips ? Optional.of(function.input()) : Optional.empty());
    }
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) window.windowSpec().frameSpecification();
    boolean whole = isUnbounded(frame.lower()) && isUnbounded(frame.upper());
    return new Frame(
        whole || frame.frameType() instanceof RowFrame$,
        frame.lower(),
        frame.upper(),
        Optional.empty());
  }

  /** Whether Sash can find this window's frames exactly as Spark does. */
  public static boolean isSupported(WindowExpression window) {
    if (!(window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame specified)) {
      return false;
    }
    Frame frame = of(window);
    Seq<SortOrder> order = window.windowSpec().orderSpec();
    return Stream.of(frame.lower, frame.upper)
        .allMatch(
            bound ->
                frame.byRows
                    ? rows(bound).isPresent()
                    : specified.frameType() instanceof RangeFrame$
                        && (bound instanceof SpecialFrameBoundary
                            || (order.size() == 1
                                && RangeOffsets.add(order.head(), bound).isPresent())));
  }

  /** Whether every frame starts with its partition, so that no row ever leaves one. */
  public boolean onlyGrows() {
    return lower instanceof UnboundedPreceding$;
  }

  public Framing newFraming(
      Seq<SortOrder> order, Seq<Attribute> input, Partitions partitions, BatchBuffer rows) {
    if (ignoringNullsOf.isPresent()) {
      return new NonNullFraming(
          partitions,
          () -> new Argument(ignoringNullsOf.get(), input, rows),
          rows(lower).orElseThrow());
    } else if (byRows) {
      return new RowsFraming(partitions, rows(lower).orElseThrow(), rows(upper).orElseThrow());
    }
    return new RangeFraming(
        partitions,
        isUnbounded(lower) ? null : RangeBound.of(lower, order, input, rows),
        isUnbounded(upper) ? null : RangeBound.of(upper, order, input, rows));
  }

  private static boolean isUnbounded(Expression bound) {
    return bound instanceof UnboundedPreceding$ || bound instanceof UnboundedFollowing$;
  }

  private static OptionalLong rows(Expression bound) {
    if (bound instanceof UnboundedPreceding$) {
      return OptionalLong.of(-RowsFraming.UNBOUNDED);
    } else if (bound instanceof UnboundedFollowing$) {
      return OptionalLong.of(RowsFraming.UNBOUNDED);
    } else if (bound instanceof CurrentRow$) {
      return OptionalLong.of(0);
    }
    // Spark's 32-bit arithmetic wraps around at the least int, and Sash's would not.
    return bound instanceof Literal literal
            && literal.value() instanceof Integer offset
            && offset != Integer.MIN_VALUE
        ? OptionalLong.of(offset)
        : OptionalLong.empty();
  }
}
