package dev.sash.pattern.engine;

import dev.sash.pattern.match.Presence;
import org.apache.spark.sql.catalyst.InternalRow;

/** The sorted rows of the partition that is being searched, by position. */
public interface PartitionRows {
  /** Reads rows that are present. Each is valid until it reads the next. */
  interface Reader {
    InternalRow at(long position);
  }

  /** Brings in the rows up to that position, as far as there are any. */
  Presence presence(long position);

  Reader reader();

  /** Every row up to this time has come. */
  long horizon();

  /** The search has come to this row, and every match before it is out. */
  void advanceTo(long position);
}
