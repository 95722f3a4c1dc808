package dev.sash.over.batch;

import dev.sash.function.Kind;
import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** COLLECT_LIST at the cost of its output: each value is copied once, and the lists share it. */
final class ListFunctionFrame extends RemovingFunctionFrame {
  private final Expression element;
  private final List<@Nullable Object> queue = new ArrayList<>();
  private int head;
  private GenericArrayData list = new GenericArrayData(new Object[0]);

  static boolean accepts(Call call) {
    return call.kind() == Kind.LIST && !call.distinct() && !call.frame().excludes();
  }

  ListFunctionFrame(Call call, FrameContext context) {
    super(call, Collected.marker(call), context);
    element = context.bound(call.arguments().get(0));
  }

  @Override
  protected void add(Argument value, long position) {
    queue.add(InternalRow.copyValue(element.eval(enteringRow(position))));
  }

  @Override
  protected void remove(Argument value, long position) {
    if (++head * 2 >= queue.size()) {
      queue.subList(0, head).clear();
      head = 0;
    }
  }

  @Override
  protected void clear() {
    queue.clear();
    head = 0;
  }

  @Override
  protected void write(boolean changed) {
    if (changed) {
      list = new GenericArrayData(queue.subList(head, queue.size()).toArray());
    }
    results.update(field, list);
  }
}
