package dev.sash.catalyst.shim;

import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.types.DataTypes;

/**
 * A percentile between two values, to the last bit as this Spark computes it. 4.3 changed the
 * formula.
 */
public final class Interpolation {
  private static final boolean BY_DIFFERENCE = sparkSubtracts();

  private Interpolation() {}

  /** The position is a rank with a fraction; the values have the ranks on either side of it. */
  public static double between(double lower, double higher, double position) {
    double rank = Math.floor(position);
    return BY_DIFFERENCE
        ? lower + (position - rank) * (higher - lower)
        : (rank + 1 - position) * lower + (position - rank) * higher;
  }

  /** Halfway from minus infinity to zero is NaN by one formula only. */
  private static boolean sparkSubtracts() {
    Percentile median =
        new Percentile(
            new BoundReference(0, DataTypes.DoubleType, false),
            Literal.create(0.5, DataTypes.DoubleType));
    var values = median.createAggregationBuffer();
    for (double value : new double[] {Double.NEGATIVE_INFINITY, 0}) {
      values = median.update(values, new GenericInternalRow(new Object[] {value}));
    }
    return Double.isNaN((Double) median.eval(values));
  }
}
