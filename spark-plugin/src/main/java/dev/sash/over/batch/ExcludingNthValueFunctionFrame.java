package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import dev.sash.sliding.PagedRecords;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NthValue;

/**
 * NTH_VALUE with EXCLUDE, in O(1). The wanted row jumps as the hole moves, so each piece keeps a
 * queue of the positions that count.
 */
final class ExcludingNthValueFunctionFrame extends RemovingFunctionFrame {
  private static final class Positions {
    final PagedRecords records;
    final PagedRecords.Cursor writer;
    final PagedRecords.Cursor reader;
    final Argument value;
    long head;
    long tail;

    Positions(Expression input, FrameContext context) {
      records = new PagedRecords(context.pages(), 1);
      writer = records.cursor(true);
      reader = records.cursor(false);
      value = context.argument(input);
    }
  }

  private final long wanted;
  private final Positions[] queues;

  ExcludingNthValueFunctionFrame(Call call, FrameContext context) {
    super(call, counted((NthValue) call.function()), context);
    NthValue function = (NthValue) call.function();
    wanted = ((Number) function.offset().eval(InternalRow.empty())).longValue();
    queues = new Positions[pieces.length];
    Arrays.setAll(queues, each -> new Positions(function.input(), context));
  }

  private static Expression counted(NthValue function) {
    return function.ignoreNulls() ? function.input() : Literal.TrueLiteral();
  }

  @Override
  protected void add(Argument value, long position) {
    Positions queue = queues[piece];
    int offset = queue.writer.seek(queue.tail++);
    queue.writer.words()[offset] = position;
  }

  @Override
  protected void remove(Argument value, long position) {
    queues[piece].records.releaseBefore(++queues[piece].head);
  }

  @Override
  protected void clear() {
    for (Positions queue : queues) {
      queue.head = queue.tail;
      queue.records.releaseBefore(queue.head);
    }
  }

  @Override
  protected void write(boolean changed) {
    long skipped = wanted - 1;
    for (Positions queue : queues) {
      if (skipped < queue.tail - queue.head) {
        queue.value.copy(queue.reader.get(queue.head + skipped, 0), results, field);
        return;
      }
      skipped -= queue.tail - queue.head;
    }
    results.setNullAt(field);
  }
}
