package dev.sash.over;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Seeded tables with a column of every orderable type. */
final class Tables {
  /** How a value column runs along the rows. */
  enum Shape {
    RANDOM,
    ASCENDING,
    DESCENDING,
    CONSTANT,
    NULL_HEAVY,
    SPECIAL
  }

  /** Each column as SQL on two small whole numbers, n and m, and a double, d. */
  private static final Map<String, String> COLUMNS = new LinkedHashMap<>();

  static {
    COLUMNS.put("bool", "n % 3 = 0");
    COLUMNS.put("tiny", "CAST(n % 100 AS TINYINT)");
    COLUMNS.put("small", "CAST(n AS SMALLINT)");
    COLUMNS.put("whole", "n");
    COLUMNS.put("big", "n * 3000000007L");
    COLUMNS.put("single", "CAST(d AS FLOAT)");
    COLUMNS.put("dbl", "d");
    COLUMNS.put("other", "CAST(m AS DOUBLE)");
    COLUMNS.put("cents", "CAST(n / 100 AS DECIMAL(6, 2))");
    COLUMNS.put("money", "CAST(n * 1234.567 AS DECIMAL(18, 3))");
    COLUMNS.put("huge", "CAST(n * 12345678901234567890.12 AS DECIMAL(30, 2))");
    COLUMNS.put("dt", "date_add(DATE'2024-01-31', n)");
    COLUMNS.put("ts", "timestamp_seconds(1711700000L + n * 5400L)");
    COLUMNS.put("ntz", "CAST(timestamp_seconds(n * 40000L) AS TIMESTAMP_NTZ)");
    COLUMNS.put("months", "make_ym_interval(0, n)");
    COLUMNS.put("span", "make_dt_interval(0, n, 0, 0)");
    COLUMNS.put("str", "repeat(CAST(n AS STRING), 1 + pmod(n, 7))");
    COLUMNS.put("lcase", "concat(IF(id % 2 = 0, 'k', 'K'), n) COLLATE UTF8_LCASE");
    COLUMNS.put("accent", "concat(IF(id % 3 = 0, 'é', 'E'), n) COLLATE UNICODE_CI_AI");
    COLUMNS.put("bin", "CAST(CAST(n AS STRING) AS BINARY)");
    COLUMNS.put("arr", "IF(n IS NULL, NULL, array(d, m))");
    COLUMNS.put(
        "rec",
        "IF(n IS NULL, NULL, named_struct('a', n % 4, 'b', IF(id % 2 = 0, 'x', 'X') COLLATE UTF8_LCASE))");
  }

  static final List<String> ORDERABLE = List.copyOf(COLUMNS.keySet());
  static final List<String> EXACT_NUMBERS =
      List.of("tiny", "small", "whole", "big", "cents", "money", "huge", "months", "span");

  private static final double[] SPECIALS = {
    Double.NaN, 0.0, -0.0, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private Tables() {}

  /** Rows of id, a partition key p, an order key k with ties, gaps and nulls, and n, m and d. */
  static List<Row> rows(Random random) {
    int size = random.nextInt(4) == 0 ? 1 + random.nextInt(12) : 300 + random.nextInt(900);
    int partitions = pick(random, List.of(1, 2, 7, 150));
    int spread = pick(random, List.of(3, 40, 2000));
    Shape shape = pick(random, List.of(Shape.values()));
    List<Row> rows = new ArrayList<>();
    int key = -20;
    for (int id = 0; id < size; id++) {
      key += random.nextInt(20) == 0 ? 9 : random.nextInt(2);
      Integer number = number(shape, id, spread, random);
      Double real = number == null ? null : Double.valueOf(number / 10.0);
      if (shape == Shape.SPECIAL && random.nextInt(4) == 0) {
        real = SPECIALS[random.nextInt(SPECIALS.length)];
      }
      int partition = random.nextInt(partitions);
      rows.add(
          RowFactory.create(
              id,
              partition == 1 ? null : partition,
              random.nextInt(25) == 0 ? null : key,
              number,
              random.nextInt(10) == 0 ? null : random.nextInt(50),
              real));
    }
    Collections.shuffle(rows, random);
    return rows;
  }

  /** Makes the rows the view t, with every column of {@link #ORDERABLE}. */
  static void register(SparkSession spark, List<Row> rows) {
    // Tied rows keep the order in which they arrive. From several executors, that would vary.
    spark.conf().set("spark.sql.leafNodeDefaultParallelism", 1);
    Stream<String> typed =
        COLUMNS.entrySet().stream().map(each -> each.getValue() + " AS " + each.getKey());
    spark
        .createDataFrame(rows, StructType.fromDDL("id INT, p INT, k INT, n INT, m INT, d DOUBLE"))
        .selectExpr(Stream.concat(Stream.of("id", "p", "k", "m"), typed).toArray(String[]::new))
        .createOrReplaceTempView("t");
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Integer number(Shape shape, int id, int spread, Random random) {
    return switch (shape) {
      case ASCENDING -> id;
      case DESCENDING -> -id;
      case CONSTANT -> 7;
      case NULL_HEAVY -> random.nextInt(5) > 0 ? null : (Integer) random.nextInt(spread);
      case RANDOM, SPECIAL ->
          random.nextInt(12) == 0 ? null : (Integer) (random.nextInt(spread) - spread / 2);
    };
  }
}
