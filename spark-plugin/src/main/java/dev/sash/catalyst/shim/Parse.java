package dev.sash.catalyst.shim;

import org.apache.spark.sql.catalyst.parser.ParseException;

/** A call to the next parser in the session's chain. */
public interface Parse<T> {
  T run(String sql) throws ParseException;
}
