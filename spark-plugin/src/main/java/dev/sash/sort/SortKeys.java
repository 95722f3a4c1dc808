package dev.sash.sort;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A sort order bound to the layout of {@link SortRecords}, for the use of one task. */
final class SortKeys {
  private final List<KeyColumn> columns = new ArrayList<>();
  private final int count;
  private final @Nullable UnsafeProjection projection;
  private final BaseOrdering ordering;
  private final UnsafeRow left;
  private final UnsafeRow right;

  SortKeys(Seq<SortOrder> sortOrder, Seq<Attribute> input) {
    List<SortOrder> orders = Scala.list(sortOrder);
    List<Expression> keys =
        Scala.list(
            BindReferences.bindReferences(
                Scala.seq(orders.stream().map(SortOrder::child).toList()),
                package$.MODULE$.AttributeSeq(input)));
    boolean computed = !keys.stream().allMatch(BoundReference.class::isInstance);
    int fields = computed ? keys.size() : input.size();

    List<SortOrder> bound = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      SortOrder order = orders.get(i);
      int ordinal = computed ? i : ((BoundReference) keys.get(i)).ordinal();
      Expression field = new BoundReference(ordinal, order.dataType(), true);
      bound.add(new SortOrder(field, order.direction(), order.nullOrdering(), Scala.seqOf()));
      Optional<KeyEncoding> encoding = KeyEncoding.of(order.dataType());
      if (encoding.isPresent() && columns.size() == i) {
        boolean nullsFirst = order.nullOrdering() instanceof NullsFirst$;
        columns.add(
            new KeyColumn(encoding.get(), ordinal, fields, order.isAscending(), nullsFirst));
      }
    }
    this.count = keys.size();
    this.projection = computed ? UnsafeProjection.create(Scala.seq(keys)) : null;
    this.ordering = RowOrdering.create(Scala.seq(bound), input);
    this.left = new UnsafeRow(fields);
    this.right = new UnsafeRow(fields);
  }

  int count() {
    return count;
  }

  /** The keys before the first one that has no {@link KeyEncoding}. */
  List<KeyColumn> leadingColumns() {
    return columns;
  }

  /** The keys to store beside a row, or null if all of them are columns of the row. */
  @Nullable UnsafeRow compute(UnsafeRow row) {
    return projection == null ? null : projection.apply(row);
  }

  /** A word that is the same in all rows with equal first keys. */
  long firstWord(UnsafeRow keys) {
    if (columns.isEmpty()) {
      return 0;
    }
    KeyColumn first = columns.get(0);
    Object base = keys.getBaseObject();
    long record = keys.getBaseOffset() - SortRecords.HEADER_BYTES;
    return first.isNull(base, record) ? 0 : first.word(base, record, 0);
  }

  /** Compares two records by all keys, with Spark's comparator. */
  int compare(@Nullable Object leftBase, long leftRecord, @Nullable Object base, long record) {
    SortRecords.pointAtKeys(left, leftBase, leftRecord);
    SortRecords.pointAtKeys(right, base, record);
    return ordering.compare(left, right);
  }
}
