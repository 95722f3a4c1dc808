package dev.sash.custom;

import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;

/** Two users' aggregates whose buffers have the same type. */
public final class TestAggregators {
  private TestAggregators() {}

  /** The sum. */
  public static class Total extends Aggregator<Integer, Integer, Integer> {
    private static final long serialVersionUID = 1L;

    @Override
    public Integer zero() {
      return 0;
    }

    @Override
    public Integer reduce(Integer buffer, Integer value) {
      return merge(buffer, value);
    }

    @Override
    public Integer merge(Integer left, Integer right) {
      return left + right;
    }

    @Override
    public Integer finish(Integer buffer) {
      return buffer;
    }

    @Override
    public Encoder<Integer> bufferEncoder() {
      return Encoders.INT();
    }

    @Override
    public Encoder<Integer> outputEncoder() {
      return Encoders.INT();
    }
  }

  /** The maximum. */
  public static class Largest extends Total {
    private static final long serialVersionUID = 1L;

    @Override
    public Integer merge(Integer left, Integer right) {
      return Math.max(left, right);
    }
  }
}
