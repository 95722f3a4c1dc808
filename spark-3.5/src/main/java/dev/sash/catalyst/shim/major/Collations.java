package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/** Spark 3.5 compares every string by its bytes. */
public final class Collations {
  private Collations() {}

  public static boolean isBinaryStable(DataType type) {
    return true;
  }

  public static Expression key(Expression string) {
    return string;
  }
}
