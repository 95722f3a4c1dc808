package dev.sash.sliding;

import java.io.Serializable;

/**
 * A mean of values at points on a line, whose weights fall exponentially with their distance from
 * the last value. Two such means merge, so they can slide on {@link TwoStacks} or be found in
 * parts.
 */
public final class DecayingMean {
  public static final int WORDS = 6;

  /** Less than this is no weight, and arithmetic on subnormal numbers is slow. */
  private static final double NEGLIGIBLE = 1e-290;

  /**
   * How weights fall.
   *
   * @param rate the logarithm of the weight that is left after one unit of distance
   * @param recursive whether each value is mixed with the mean so far, as if that were one value
   */
  public record Decay(double rate, boolean recursive) implements Serializable {}

  private final Decay decay;
  private final double alpha;
  private boolean isEmpty = true;
  private double mean;

  /** The sum of the weights. In the recursive form, the first value's share of the mean. */
  private double weight;

  private double first;
  private long firstPoint;
  private long lastPoint;

  /** Most series have even steps. */
  private long knownDistance;

  private double knownFactor = 1;

  public DecayingMean(Decay decay) {
    this.decay = decay;
    this.alpha = decay.recursive() ? -Math.expm1(decay.rate()) : 1;
  }

  public boolean isEmpty() {
    return isEmpty;
  }

  public double mean() {
    return mean;
  }

  public void clear() {
    isEmpty = true;
  }

  public void append(double value, long point) {
    append(value, 1, value, point, point);
  }

  /** Adds later values, whose points count from {@code origin}. */
  public void append(DecayingMean later, long origin) {
    if (!later.isEmpty) {
      append(
          later.mean,
          later.weight,
          later.first,
          origin + later.firstPoint,
          origin + later.lastPoint);
    }
  }

  /** Adds an earlier value. Not for the recursive form. */
  public void prepend(double value, long point) {
    if (isEmpty) {
      append(value, point);
    } else {
      double aged = factor(lastPoint - point);
      mean = mix(value, aged, mean, weight);
      weight += aged;
    }
  }

  private void append(double itsMean, double itsWeight, double itsFirst, long from, long to) {
    if (isEmpty) {
      isEmpty = false;
      mean = itsMean;
      weight = itsWeight;
      first = itsFirst;
      firstPoint = from;
    } else if (decay.recursive()) {
      // The later part began with its first value, where it should have begun with this mix.
      double aged = factor(from - lastPoint);
      double start = mix(mean, aged, itsFirst, alpha);
      if (from == to) {
        mean = start;
      } else {
        mean = Double.isFinite(start) ? itsMean + itsWeight * (start - itsFirst) : start + itsMean;
      }
      weight *= itsWeight * aged / (aged + alpha);
      weight = weight < NEGLIGIBLE ? 0 : weight;
    } else {
      double aged = weight * factor(to - lastPoint);
      mean = mix(mean, aged, itsMean, itsWeight);
      weight = aged + itsWeight;
    }
    lastPoint = to;
  }

  private double factor(long distance) {
    if (distance != knownDistance) {
      knownDistance = distance;
      knownFactor = distance == 0 ? 1 : Math.exp(decay.rate() * Math.abs(distance));
    }
    return knownFactor;
  }

  /** Equal values keep their value, and NaN and the infinities never fade. */
  private static double mix(double one, double oneWeight, double other, double otherWeight) {
    double total = oneWeight + otherWeight;
    double mixed = (one * oneWeight + other * otherWeight) / total;
    if (Double.isFinite(mixed)) {
      return one == other ? one : mixed;
    }
    return Double.isFinite(one) && Double.isFinite(other)
        ? one * (oneWeight / total) + other * (otherWeight / total)
        : one + other;
  }

  /** A stream's checkpoint holds these words. All zeros is an empty mean. */
  public void save(long[] words, int offset) {
    words[offset] = isEmpty ? 0 : 1;
    words[offset + 1] = Double.doubleToRawLongBits(mean);
    words[offset + 2] = Double.doubleToRawLongBits(weight);
    words[offset + 3] = Double.doubleToRawLongBits(first);
    words[offset + 4] = firstPoint;
    words[offset + 5] = lastPoint;
  }

  public void load(long[] words, int offset) {
    isEmpty = words[offset] == 0;
    mean = Double.longBitsToDouble(words[offset + 1]);
    weight = Double.longBitsToDouble(words[offset + 2]);
    first = Double.longBitsToDouble(words[offset + 3]);
    firstPoint = words[offset + 4];
    lastPoint = words[offset + 5];
  }
}
