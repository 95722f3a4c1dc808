package dev.sash.sliding;

/** The arithmetic of interpolation, which is exact at the ends and does not overflow between. */
public final class StraightLine {
  private StraightLine() {}

  /** The value at a distance from the first end. A line of no length has the mean of its ends. */
  public static double at(double first, double last, double length, double distance) {
    if (length == 0) {
      return first / 2 + last / 2;
    } else if (distance == 0 || first == last) {
      return first;
    } else if (distance == length) {
      return last;
    }
    double rise = (last - first) * distance / length;
    double share = distance / length;
    return Double.isFinite(rise) ? first + rise : first * (1 - share) + last * share;
  }
}
