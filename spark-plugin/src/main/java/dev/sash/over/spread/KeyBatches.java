package dev.sash.over.spread;

import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSchema;
import dev.sash.column.ColumnBatch;
import dev.sash.column.KeyColumns;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import scala.collection.immutable.Seq;

/** Takes the sort keys out of batches, so that they compare with keys from anywhere else. */
final class KeyBatches {
  private final List<SortOrder> orders;
  private final KeyColumns columns;
  private final BatchSchema schema;

  KeyBatches(List<SortOrder> orders, Seq<Attribute> input) {
    this.orders = orders;
    this.columns = new KeyColumns(orders.stream().map(SortOrder::child).toList(), input);
    this.schema = new BatchSchema(orders.stream().map(SortOrder::dataType).toList());
  }

  ColumnBatch of(ColumnBatch rows) {
    return columns.addTo(rows).select(columns.ordinals());
  }

  BatchSchema schema() {
    return schema;
  }

  BatchOrdering ordering() {
    return ordering(0, orders.size());
  }

  /** By the keys from the first of these positions to before the second. */
  BatchOrdering ordering(int from, int to) {
    return new BatchOrdering(orders.subList(from, to), IntStream.range(from, to).toArray(), schema);
  }
}
