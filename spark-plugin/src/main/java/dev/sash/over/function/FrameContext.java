package dev.sash.over.function;

import dev.sash.memory.RowBuffer;
import dev.sash.memory.TaskPages;
import dev.sash.over.framing.Argument;
import dev.sash.over.framing.Framing;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.Seq;

/**
 * What a {@link FunctionFrame} reads and writes.
 *
 * @param results one row for each row of a batch
 * @param field the first of its fields in those rows
 */
public record FrameContext(
    Seq<Attribute> input,
    RowBuffer rows,
    TaskPages pages,
    Framing framing,
    Slots results,
    int field) {

  FrameContext plusFields(int count) {
    return new FrameContext(input, rows, pages, framing, results, field + count);
  }

  Argument argument(Expression expression) {
    return new Argument(expression, input, rows);
  }
}
