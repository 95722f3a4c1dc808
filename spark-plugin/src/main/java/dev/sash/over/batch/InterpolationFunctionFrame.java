package dev.sash.over.batch;

import dev.sash.operator.Argument;
import dev.sash.over.call.Call;
import dev.sash.over.series.Interpolate;
import dev.sash.sliding.StraightLine;

/** INTERPOLATE. The first and the last row of a frame are the nearest with a value. */
final class InterpolationFunctionFrame extends FunctionFrame {
  private final Argument value;
  private final Argument key;
  private final boolean floatingPoint;
  private final double maxGap;

  /** The line of the last gap, which began after this row. */
  private long lineStart = -1;

  private boolean hasLine;
  private double firstValue;
  private double lastValue;
  private long firstKey;
  private double firstRealKey;
  private double length;

  InterpolationFunctionFrame(Call call, FrameContext context) {
    super(context);
    Interpolate function = (Interpolate) call.function();
    value = context.argument(function.value);
    key = context.argument(function.key);
    floatingPoint = key.layout().isFloatingPoint();
    maxGap = function.maxGap();
  }

  @Override
  public void evaluate(long first, int count) {
    for (index = 0; index < count; index++) {
      long rows = ends[index] - starts[index];
      if (rows == 1) {
        value.read(starts[index]);
        results.at(index).setDouble(field, value.asDouble());
      } else if (rows > 1 && findLine(starts[index], ends[index] - 1) && key.read(first + index)) {
        results
            .at(index)
            .setDouble(field, StraightLine.at(firstValue, lastValue, length, distance()));
      } else {
        results.at(index).setNullAt(field);
      }
    }
  }

  private boolean findLine(long start, long last) {
    if (start != lineStart) {
      lineStart = start;
      value.read(start);
      firstValue = value.asDouble();
      value.read(last);
      lastValue = value.asDouble();
      hasLine = key.read(start);
      firstKey = key.key();
      firstRealKey = key.asDouble();
      hasLine &= key.read(last);
      length = distance();
      hasLine &= length <= maxGap;
    }
    return hasLine;
  }

  /** From the line's first key to the one just read. Whole numbers are subtracted exactly. */
  private double distance() {
    if (floatingPoint) {
      return Math.abs(key.asDouble() - firstRealKey);
    }
    long difference = Math.max(key.key(), firstKey) - Math.min(key.key(), firstKey);
    return difference < 0 ? difference + 0x1p64 : (double) difference;
  }
}
