package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Spark 3.5 has no checksums of rows. */
public final class RowChecksums {
  private RowChecksums() {}

  public static boolean exist() {
    return false;
  }

  public static void sum(ShuffleExchangeExec shuffle, int field) {}
}
