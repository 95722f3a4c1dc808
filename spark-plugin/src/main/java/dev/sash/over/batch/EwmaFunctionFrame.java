package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import dev.sash.over.series.Ewma;
import dev.sash.sliding.DecayingMean;
import dev.sash.sliding.PagedRecords;
import dev.sash.sliding.TwoStacks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** EWMA over any frame in amortised O(1): two stacks of decaying means for each of its pieces. */
final class EwmaFunctionFrame extends FunctionFrame {
  private final Stacks[] stacks;
  private final DecayingMean total;
  private final boolean onlyGrows;

  EwmaFunctionFrame(Call call, FrameContext context) {
    super(context);
    Ewma function = (Ewma) call.function();
    total = new DecayingMean(function.decay());
    onlyGrows = call.frame().onlyGrows();
    stacks = new Stacks[pieces.length];
    Arrays.setAll(stacks, piece -> new Stacks(function, context));
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      total.clear();
      for (int piece = 0; piece < pieces.length; piece++) {
        stacks[piece].range.slide(pieces[piece].starts[index], pieces[piece].ends[index]);
      }
      if (total.isEmpty()) {
        results.at(index).setNullAt(field);
      } else {
        results.at(index).setDouble(field, total.mean());
      }
    }
  }

  @Override
  public long firstNeeded() {
    return onlyGrows ? ends[index - 1] : super.firstNeeded();
  }

  /** One piece, whose result is appended to the total. */
  private final class Stacks implements TwoStacks.Folds {
    private final TwoStacks range = new TwoStacks(this);
    private final Argument value;
    private final @Nullable Argument time;
    private final DecayingMean back;
    private final DecayingMean suffix;
    private final PagedRecords front;
    private final PagedRecords.Cursor frontCursor;

    Stacks(Ewma function, FrameContext context) {
      value = context.argument(function.value());
      time = function.time().map(context::argument).orElse(null);
      back = new DecayingMean(function.decay());
      suffix = new DecayingMean(function.decay());
      front = new PagedRecords(context.pages(), DecayingMean.WORDS);
      frontCursor = front.cursor(true);
    }

    @Override
    public void clearBack() {
      back.clear();
    }

    @Override
    public void appendToBack(long position) {
      if (read(position)) {
        back.append(value.asDouble(), point(position));
      }
    }

    @Override
    public void pushFront(long position, long depth) {
      if (depth == 0) {
        suffix.clear();
      }
      if (read(position)) {
        suffix.prepend(value.asDouble(), point(position));
      }
      int offset = frontCursor.seek(depth);
      suffix.save(frontCursor.words(), offset);
    }

    @Override
    public void resultFromBack() {
      total.append(back, 0);
    }

    @Override
    public void resultFrom(long depth) {
      int offset = frontCursor.seek(depth);
      suffix.load(frontCursor.words(), offset);
      front.releaseAfter(depth);
      total.append(suffix, 0);
      total.append(back, 0);
    }

    private boolean read(long position) {
      return value.read(position) && (time == null || time.read(position));
    }

    private long point(long position) {
      return time == null ? position : time.key();
    }
  }
}
