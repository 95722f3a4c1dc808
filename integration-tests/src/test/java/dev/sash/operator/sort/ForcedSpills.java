package dev.sash.operator.sort;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/** Sets Spark's own spill thresholds, which belong to the JVM and not to a session, for a while. */
public final class ForcedSpills {
  private ForcedSpills() {}

  public static void every(int rows, Runnable test) {
    with("spark.shuffle.spill.numElementsForceSpillThreshold", Integer.toString(rows), test);
  }

  static void above(String size, Runnable test) {
    with("spark.shuffle.spill.maxSizeInBytesForSpillThreshold", size, test);
  }

  private static void with(String key, String value, Runnable test) {
    SparkConf conf = SparkEnv.get().conf();
    conf.set(key, value);
    try {
      test.run();
    } finally {
      conf.remove(key);
    }
  }
}
