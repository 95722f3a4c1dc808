package dev.sash.over.totals;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Each key's results. It hides them from Catalyst, which would walk and print a map. */
public record KeyTotals(Map<UnsafeRow, UnsafeRow> rows) implements Serializable {
  /** Public for generated code. */
  public UnsafeRow of(UnsafeRow key) {
    UnsafeRow results = rows.get(key);
    if (results == null) {
      throw new IllegalStateException(
          "The input of a window changed while the query read it. Run the query again.");
    }
    return results;
  }

  @Override
  public String toString() {
    return "keys: " + rows.size();
  }
}
