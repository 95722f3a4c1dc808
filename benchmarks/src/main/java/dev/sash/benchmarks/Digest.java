package dev.sash.benchmarks;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.map_entries;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * A summary of a result that does not depend on the order of its rows.
 *
 * @param hash over all columns but the floating-point ones, which may differ by rounding. A peer
 *     that cannot compute Spark's hash has none.
 * @param sums of the absolute values of each numeric column
 */
record Digest(long rows, OptionalLong hash, List<Double> sums) {
  private static final double TOLERANCE = 1e-9;

  /** The query whose one row {@link #of} reads. */
  static Dataset<Row> query(Dataset<Row> result) {
    String[] names =
        IntStream.range(0, result.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Dataset<Row> numbered = result.toDF(names);
    List<Column> exact = new ArrayList<>(List.of(lit(0)));
    List<Column> totals = new ArrayList<>();
    for (StructField field : numbered.schema().fields()) {
      Column column = col(field.name());
      if (field.dataType() instanceof NumericType) {
        totals.add(coalesce(sum(abs(column.cast(DataTypes.DoubleType))), lit(0.0)));
      }
      if (field.dataType() instanceof MapType) {
        // Spark hashes no maps.
        exact.add(map_entries(column));
      } else if (!field.dataType().equals(DataTypes.DoubleType)) {
        exact.add(column);
      }
    }
    // Half of each hash, so that the sum cannot overflow.
    totals.add(coalesce(sum(shiftright(xxhash64(exact.toArray(Column[]::new)), 32)), lit(0L)));
    return numbered.agg(count(lit(1)), totals.toArray(Column[]::new));
  }

  static Digest of(Row row) {
    int last = row.size() - 1;
    return new Digest(
        row.getLong(0),
        OptionalLong.of(row.getLong(last)),
        IntStream.range(1, last).mapToObj(row::getDouble).toList());
  }

  boolean matches(Digest other) {
    boolean same = rows == other.rows && sums.size() == other.sums.size();
    for (int index = 0; same && index < sums.size(); index++) {
      double expected = sums.get(index);
      same = Math.abs(expected - other.sums.get(index)) <= TOLERANCE * expected;
    }
    return same && (hash.isEmpty() || other.hash.isEmpty() || hash.equals(other.hash));
  }
}
