package dev.sash.generator;

import static dev.sash.generator.Field.Trait.AMBIGUOUS;
import static dev.sash.generator.Field.Trait.BOOLEAN;
import static dev.sash.generator.Field.Trait.DATE;
import static dev.sash.generator.Field.Trait.INTEGRAL;
import static dev.sash.generator.Field.Trait.LARGE;
import static dev.sash.generator.Field.Trait.ORDERED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Field.Trait.TEXT;
import static dev.sash.generator.Field.Trait.TIME;
import static dev.sash.generator.Relation.list;

import dev.sash.testing.Sessions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The table {@code t} that a generated query reads. To test another type, add a column.
 *
 * @param parquet whether it is read from a file, which gives column batches
 */
record Source(int rows, int partitions, boolean parquet) {
  private static final Map<Field, String> COLUMNS = columns();

  /** In a definition, #n is a random number below n. */
  private static Map<Field, String> columns() {
    Map<Field, String> columns = new LinkedHashMap<>();
    columns.put(Field.of("id", ORDERED, SMALL, INTEGRAL), "id");
    columns.put(Field.of("few", ORDERED, SMALL, INTEGRAL), "int(#3)");
    columns.put(Field.of("hot", ORDERED, SMALL, INTEGRAL), "if(#5 > 0, 0, int(#50))");
    BiConsumer<Field, String> nullable =
        (field, value) -> columns.put(field, "if(#7 = 0, NULL, " + value + ")");
    nullable.accept(Field.of("tiny", ORDERED, SMALL, INTEGRAL), "tinyint(#9 - 4)");
    nullable.accept(Field.of("i", ORDERED, SMALL, INTEGRAL), "int(#2000 - 1000)");
    nullable.accept(
        Field.of("big", ORDERED, LARGE, INTEGRAL),
        "bigint(elt(#9 + 1, '9223372036854775807', '-9223372036854775808', 0, 1, -1, 256, 65536, 4294967296, id))");
    nullable.accept(
        Field.of("price", ORDERED, SMALL), "CAST((#2000 - 1000) / 100 AS DECIMAL(9, 2))");
    nullable.accept(
        Field.of("wide", ORDERED, LARGE),
        "CAST((#19 - 9) || repeat('7', #30) || '.5' AS DECIMAL(38, 4))");
    nullable.accept(Field.of("d", ORDERED, SMALL), "(#400 - 200) / 4D");
    nullable.accept(Field.of("f", ORDERED, SMALL), "float(#20 / 2)");
    nullable.accept(
        Field.of("odd", ORDERED, AMBIGUOUS),
        "double(elt(#7 + 1, 'NaN', 'Infinity', '-Infinity', '0.0', '-0.0', '1.5', '-2'))");
    nullable.accept(Field.of("word", ORDERED, TEXT), "elt(#5 + 1, '', 'a', 'ab', 'é', 'B')");
    nullable.accept(Field.of("text", ORDERED, TEXT), "repeat('prefix', #4 * 3) || #90");
    nullable.accept(
        Field.of("folded", ORDERED, AMBIGUOUS),
        "elt(#5 + 1, 'a', 'A', 'b', 'É', 'é') COLLATE UTF8_LCASE");
    nullable.accept(Field.of("bytes", ORDERED), "unhex(repeat(hex(#3 * 127), #3))");
    nullable.accept(Field.of("flag", ORDERED, BOOLEAN), "#3 = 0");
    nullable.accept(Field.of("day", ORDERED, DATE), "date_add(DATE'1969-12-20', int(#30))");
    // Around the night in which Berlin's clocks went forward.
    nullable.accept(Field.of("ts", ORDERED, TIME), "timestamp_seconds(1711800000 + #300 * 450)");
    nullable.accept(
        Field.of("ntz", ORDERED, TIME),
        "TIMESTAMP_NTZ'1969-12-31 20:00:00' + make_dt_interval(0, 0, int(#600), #2 / 8)");
    nullable.accept(Field.of("span", ORDERED), "make_dt_interval(int(#5), int(#3))");
    nullable.accept(Field.of("items", ORDERED), "slice(array(#2, NULL, #3), 1, int(#4))");
    nullable.accept(
        Field.of("pair", ORDERED), "named_struct('a', #3, 'b', nullif(string(#3), '0'))");
    nullable.accept(Field.of("pairs"), "map(#3, string(#9))");
    return columns;
  }

  static Source of(Dice dice) {
    int rows = dice.chance(4) ? 2600 : dice.oneOf(12, 1, 60, 61, 250, 1100);
    return new Source(rows, rows % 2 == 0 ? 3 : 1, dice.chance(50));
  }

  Relation relation() {
    List<Field> fields = List.copyOf(COLUMNS.keySet());
    return new Relation("t", fields, fields.subList(0, 1), List.of(), rows > 300);
  }

  /** The definition of the columns that the query names. */
  String sql(String query) {
    List<String> items = new ArrayList<>();
    COLUMNS.forEach(
        (field, value) -> {
          if (field.name().equals("id") || query.matches("(?s).*\\b" + field + "\\b.*")) {
            items.add(random(field, value) + " AS " + field);
          }
        });
    return "SELECT %s FROM range(0, %d, 1, %d)".formatted(list(items), rows, partitions);
  }

  void define(SparkSession spark, String query, Path folder) {
    if (!parquet) {
      spark.sql(sql(query)).createOrReplaceTempView("t");
      return;
    }
    Path file = folder.resolve(rows + "-" + partitions);
    if (!Files.exists(file)) {
      Sessions.withoutSash().sql(sql(list(COLUMNS.keySet()))).write().parquet(file.toString());
      SparkSession.setActiveSession(spark);
    }
    StructType schema = spark.sql(sql(query)).schema();
    spark.read().schema(schema).parquet(file.toString()).createOrReplaceTempView("t");
  }

  private static String random(Field field, String value) {
    return Pattern.compile("#(\\d+)")
        .matcher(value)
        .replaceAll(
            limit -> "pmod(hash(id, '%s%d'), %s)".formatted(field, limit.start(), limit.group(1)));
  }
}
