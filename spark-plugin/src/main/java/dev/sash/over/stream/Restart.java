package dev.sash.over.stream;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What a changed window does to all its keys in one micro-batch, which commits whole or not at all.
 *
 * @param move null if the layout stays, and only the times at which keys end have changed
 */
record Restart(long batch, @Nullable Move move) implements Serializable {
  /**
   * How to make a key's state from that of the earlier layout. Expressions read one of its rows and
   * then the key.
   *
   * @param fromWaiting the fields of a row that has not come out
   * @param fromFramed those of a row that has, of which only the framed fields are left
   * @param cells for each cell that is kept, its earlier name
   * @param buffers for those that are shared buffers, the earlier place of each field
   * @param idleSince no key counts as silent before this time
   */
  record Move(
      int layout,
      String keyType,
      String rowType,
      int framedFields,
      boolean hasCollections,
      List<Expression> fromWaiting,
      List<Expression> fromFramed,
      Map<String, String> cells,
      Map<String, List<Integer>> buffers,
      long idleSince)
      implements Serializable {}
}
