package dev.sash.api;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The options of {@link Sash#asofJoin}, which mean what those of pandas' {@code merge_asof} do.
 * Each method gives a copy.
 */
public final class AsOf {
  private static final String LEFT = "sash_left";
  private static final String RIGHT = "sash_right";

  private final String on;
  private final List<String> by;
  private final String direction;
  private final Column tolerance;
  private final boolean exact;
  private final String how;

  private AsOf(
      String on, List<String> by, String direction, Column tolerance, boolean exact, String how) {
    this.on = on;
    this.by = by;
    this.direction = direction;
    this.tolerance = tolerance;
    this.exact = exact;
    this.how = how;
  }

  /** The name that the time has on both sides. It is a number, a date or a timestamp. */
  public static AsOf on(String time) {
    return new AsOf(time, List.of(), "backward", expr("NULL"), true, "left");
  }

  /** Columns that must be equal. Null equals null. */
  public AsOf by(String... keys) {
    return new AsOf(on, List.of(keys), direction, tolerance, exact, how);
  }

  /** "backward", which is the default, "forward" or "nearest". Of two as near, the earlier wins. */
  public AsOf direction(String way) {
    return new AsOf(on, by, way, tolerance, exact, how);
  }

  /** The farthest that a match may be: a constant number, interval or text such as "5 minutes". */
  public AsOf tolerance(Column farthest) {
    return new AsOf(on, by, direction, farthest, exact, how);
  }

  /** Whether a row of the very same time matches, as it does by default. */
  public AsOf allowExactMatches(boolean allowed) {
    return new AsOf(on, by, direction, tolerance, allowed, how);
  }

  /** "left", which is the default, or "inner", which drops the rows that have no match. */
  public AsOf how(String type) {
    return new AsOf(on, by, direction, tolerance, exact, type);
  }

  Dataset<Row> join(Dataset<?> left, Dataset<?> right) {
    Column match =
        call_function(
            "sash_asof",
            column(LEFT, on),
            column(RIGHT, on),
            lit(direction),
            lit(exact),
            tolerance);
    Column condition = lit(true);
    for (String key : by) {
      condition = condition.and(column(LEFT, key).eqNullSafe(column(RIGHT, key)));
    }
    boolean caseMatters =
        Boolean.parseBoolean(left.sparkSession().conf().get("spark.sql.caseSensitive"));
    Comparator<String> names =
        caseMatters ? Comparator.naturalOrder() : String.CASE_INSENSITIVE_ORDER;
    Predicate<String> isShared = name -> names.compare(name, on) == 0 || isAmong(name, by, names);
    List<String> first = List.of(left.columns());
    List<String> second = Stream.of(right.columns()).filter(isShared.negate()).toList();
    Stream<Column> columns =
        Stream.concat(
            first.stream()
                .map(
                    name ->
                        column(LEFT, name).as(isAmong(name, second, names) ? name + "_x" : name)),
            second.stream()
                .map(
                    name ->
                        column(RIGHT, name).as(isAmong(name, first, names) ? name + "_y" : name)));
    return left.as(LEFT)
        .join(right.as(RIGHT), condition, how.strip())
        .where(match)
        .select(columns.toArray(Column[]::new));
  }

  private static boolean isAmong(String name, List<String> others, Comparator<String> names) {
    return others.stream().anyMatch(other -> names.compare(name, other) == 0);
  }

  private static Column column(String side, String name) {
    return col(side + ".`" + name.replace("`", "``") + "`");
  }
}
