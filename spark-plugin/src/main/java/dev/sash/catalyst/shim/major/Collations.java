package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.catalyst.expressions.CollationKey;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.DataType;

/** Strings that can be equal although their bytes differ. */
public final class Collations {
  private Collations() {}

  /** Whether the type holds no such string, at any depth. */
  public static boolean isBinaryStable(DataType type) {
    return UnsafeRowUtils.isBinaryStable(type);
  }

  /** Bytes that are equal just where the strings are. */
  public static Expression key(Expression string) {
    return new CollationKey(string);
  }
}
