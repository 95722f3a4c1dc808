package dev.sash.generator;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;

/**
 * A call over a window, for SQL and for the Dataset API.
 *
 * @param order expressions, or columns with " DESC"
 * @param rows the two ends of a ROWS frame, or none
 * @param field what is read of the result, such as ".lon"
 */
record JobWindow(
    String call, List<String> keys, List<String> order, List<Long> rows, String field) {
  private static final long FIRST = Window.unboundedPreceding();
  private static final long LAST = Window.unboundedFollowing();

  static List<String> keys(Dice dice) {
    String keys = dice.oneOf("k", "", " ", "hot", "hot ", "few", "pair", "k,few").trim();
    return keys.isEmpty() ? List.of() : List.of(keys.split(",", -1));
  }

  /** An order without ties. */
  static List<String> order(Dice dice) {
    return List.of(dice.oneOf("t", "t DESC", "id", "tie,t", "word DESC,id").split(",", -1));
  }

  static JobWindow any(Dice dice, List<String> keys) {
    return switch (dice.oneOf("row", "frame", "tied", "total", "nested")) {
      case "row" ->
          plain(
              dice.oneOf("row_number()", "lag(v)", "lead(word, 2)", "ntile(7)", "sum(v)"),
              keys,
              order(dice));
      case "frame" ->
          new JobWindow(
              dice.oneOf("sum(v)", "min(v)", "max(word)", "count(v)", "first(v)", "last(v, true)"),
              keys,
              order(dice),
              dice.oneOf(
                  List.of(-3L, 0L), List.of(FIRST, 0L), List.of(-20L, 9L), List.of(FIRST, LAST)),
              "");
      case "tied" ->
          plain(
              dice.oneOf("rank()", "dense_rank()", "cume_dist()", "sum(v)"), keys, List.of("tie"));
      case "total" -> total(dice, keys);
      default ->
          new JobWindow(
              dice.oneOf("lag(place)", "max(place)"),
              keys,
              order(dice),
              List.of(),
              dice.oneOf(".lon", ".area.name", ".area", ""));
    };
  }

  static JobWindow total(Dice dice, List<String> keys) {
    return plain(dice.oneOf("sum(v)", "count(v)", "max(word)", "min(place.lon)"), keys, List.of());
  }

  static JobWindow plain(String call, List<String> keys, List<String> order) {
    return new JobWindow(call, keys, order, List.of(), "");
  }

  boolean hasTies() {
    return order.isEmpty() || order.equals(List.of("tie"));
  }

  String sql() {
    String frame =
        rows.isEmpty() ? "" : " ROWS BETWEEN " + bound(rows.get(0)) + " AND " + bound(rows.get(1));
    String window = clause("PARTITION BY ", keys) + clause(" ORDER BY ", order) + frame;
    return "(" + call + " OVER (" + window.trim() + "))" + field;
  }

  Column column() {
    WindowSpec window = Window.partitionBy(columns(keys)).orderBy(columns(order));
    Column result =
        functions
            .expr(call)
            .over(rows.isEmpty() ? window : window.rowsBetween(rows.get(0), rows.get(1)));
    for (String name : field.split("\\.", -1)) {
      result = name.isEmpty() ? result : result.getField(name);
    }
    return result;
  }

  static Column[] columns(List<String> names) {
    return names.stream()
        .map(
            name ->
                name.endsWith(" DESC")
                    ? functions.desc(name.replace(" DESC", ""))
                    : functions.expr(name))
        .toArray(Column[]::new);
  }

  private static String clause(String words, List<String> columns) {
    return columns.isEmpty() ? "" : words + String.join(", ", columns);
  }

  private static String bound(long offset) {
    if (offset == 0) {
      return "CURRENT ROW";
    }
    return (offset == FIRST || offset == LAST ? "UNBOUNDED" : Long.toString(Math.abs(offset)))
        + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }
}
