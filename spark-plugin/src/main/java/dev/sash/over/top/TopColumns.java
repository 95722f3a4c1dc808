package dev.sash.over.top;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.column.BatchOrdering;
import dev.sash.column.BatchSchema;
import dev.sash.column.KeyColumns;
import dev.sash.function.aggregate.GroupingKeys;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/**
 * The columns that a top-N works on: the input's, and then any keys that are expressions.
 *
 * <p>Candidates have the number of their key as one more column.
 */
final class TopColumns {
  final KeyColumns columns;
  final BatchSchema schema;
  final BatchSchema numbered;
  final int[] keys;
  private final int[] orderKeys;

  private final List<SortOrder> order;

  TopColumns(Seq<Expression> partitionSpec, Seq<SortOrder> orderSpec, Seq<Attribute> input) {
    List<Expression> grouping = Scala.list(partitionSpec).stream().map(GroupingKeys::of).toList();
    order = Scala.list(orderSpec);

    columns =
        new KeyColumns(
            Scala.list(Columns.concat(grouping, order.stream().map(SortOrder::child).toList())),
            input);
    schema = columns.schema();
    numbered = schema.plus(DataTypes.IntegerType);
    int[] all = columns.ordinals();
    keys = Arrays.copyOf(all, grouping.size());
    orderKeys = Arrays.copyOfRange(all, grouping.size(), all.length);
  }

  BatchOrdering byOrder() {
    return new BatchOrdering(order, orderKeys, schema);
  }

  BatchOrdering byNumber() {
    return new BatchOrdering(List.of(number()), new int[] {schema.width()}, numbered);
  }

  BatchOrdering byNumberAndOrder() {
    return new BatchOrdering(
        Scala.list(Columns.concat(List.of(number()), order)),
        ArrayUtils.insert(0, orderKeys, schema.width()),
        numbered);
  }

  private SortOrder number() {
    return Columns.ascending(new BoundReference(schema.width(), DataTypes.IntegerType, false));
  }
}
