package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** From 4.1 Spark tells by a checksum whether a retried task wrote the same rows, in any order. */
public final class RowChecksums {
  private static final boolean SUPPORTED =
      !org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("4.0.");

  private RowChecksums() {}

  public static boolean exist() {
    return SUPPORTED;
  }

  /** Has it add up a field of the records, each of which stands for many rows. */
  public static void sum(ShuffleExchangeExec shuffle, int field) {
    if (SUPPORTED) {
      SummedChecksum.install(shuffle, field);
    }
  }
}
