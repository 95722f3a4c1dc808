package dev.sash.generator;

import static dev.sash.generator.Field.Trait.AMBIGUOUS;
import static dev.sash.generator.Field.Trait.BOOLEAN;
import static dev.sash.generator.Field.Trait.INTEGRAL;
import static dev.sash.generator.Field.Trait.LARGE;
import static dev.sash.generator.Field.Trait.ORDERED;
import static dev.sash.generator.Field.Trait.ROUNDED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Field.Trait.TEXT;

import dev.sash.generator.Field.Trait;
import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A window function or an aggregate. To test another, add it to a list here.
 *
 * @param template $x and $y are its arguments and $w is OVER and the window, or nothing in a GROUP
 *     BY. In {@code <<a::b>>}, a is for Sash and b gives the same result in stock Spark.
 * @param argument which fields can be $x and $y
 * @param result the traits of its result, from those of $x
 */
record Call(
    String template, Predicate<Field> argument, UnaryOperator<Field> result, Set<Need> needs) {
  enum Need {
    /** Its result depends on the order of rows that tie. */
    TOTAL_ORDER,
    /** It does so only for arguments that are ambiguous, or whose sum can overflow on the way. */
    PLAIN_ARGUMENT,
    /** Spark's cost for each row of a frame is high. */
    FEW_ROWS
  }

  private static final Predicate<Field> ANY = field -> true;
  private static final Predicate<Field> SORTABLE = field -> field.is(ORDERED);
  private static final Predicate<Field> NUMBER = field -> field.is(SMALL);
  private static final Predicate<Field> SIMPLE = field -> field.is(INTEGRAL) || field.is(TEXT);
  private static final UnaryOperator<Field> SAME = field -> field;
  private static final UnaryOperator<Field> COUNT = giving(ORDERED, SMALL, INTEGRAL);
  private static final UnaryOperator<Field> INEXACT = giving(ROUNDED);
  private static final UnaryOperator<Field> OPAQUE = giving();

  /** Functions that take no frame. */
  static final List<Call> POSITIONAL =
      List.of(
          of("rank() $w", ANY, COUNT),
          of("dense_rank() $w", ANY, COUNT),
          of("percent_rank() $w", ANY, giving(ORDERED)),
          of("cume_dist() $w", ANY, giving(ORDERED)),
          of("row_number() $w", ANY, COUNT, Need.TOTAL_ORDER),
          of("ntile(7) $w", ANY, COUNT, Need.TOTAL_ORDER),
          of("lag($x) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("lag($x, 3, $x) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("lag($x, 2) IGNORE NULLS $w", ANY, SAME, Need.TOTAL_ORDER),
          of("lead($x, 0) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("lead($x, 600) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("lead($x, 2, 7) $w", NUMBER, OPAQUE, Need.TOTAL_ORDER),
          of("lead($x) IGNORE NULLS $w", ANY, SAME, Need.TOTAL_ORDER));

  static final List<Call> AGGREGATES =
      List.of(
          of("count(*) $w", ANY, COUNT),
          of("count($x) $w", ANY, COUNT),
          of("count_if($x) $w", field -> field.is(BOOLEAN), COUNT),
          of("min($x) $w", SORTABLE, SAME, Need.PLAIN_ARGUMENT),
          of("max($x) $w", SORTABLE, SAME, Need.PLAIN_ARGUMENT),
          of("sum($x) $w", NUMBER, giving(ORDERED)),
          of("sum($x) $w", field -> field.is(LARGE), giving(ORDERED), Need.PLAIN_ARGUMENT),
          // Of one sign: where only a partial sum overflows, Sash gives the total, as its manual
          // says.
          of("try_sum(greatest($x, 0)) $w", field -> field.is(LARGE), giving(ORDERED)),
          of("sum($x) $w", field -> field.name().equals("odd"), INEXACT),
          of("avg($x) $w", NUMBER, INEXACT),
          of("stddev($x) $w", NUMBER, INEXACT),
          of("var_pop($x) $w", NUMBER, INEXACT),
          of("covar_pop($x, $y) $w", NUMBER, INEXACT),
          of("bool_and($x) $w", field -> field.is(BOOLEAN), SAME),
          of("bit_xor($x) $w", field -> field.is(INTEGRAL), giving(ORDERED)),
          of("first($x) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("last($x, true) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("max_by($x, $y) $w", SORTABLE, SAME, Need.TOTAL_ORDER),
          of("percentile($x, 0.3) $w", NUMBER, INEXACT, Need.FEW_ROWS),
          of("<<median($x)::percentile($x, 0.5)>> $w", NUMBER, INEXACT, Need.FEW_ROWS),
          of("percentile_approx($x, 0.5) $w", NUMBER, SAME, Need.FEW_ROWS),
          of("approx_count_distinct($x) $w", SIMPLE, COUNT, Need.FEW_ROWS),
          of("mode($x, true) $w", SIMPLE, SAME, Need.FEW_ROWS),
          of("size(collect_set($x) $w)", SIMPLE, COUNT, Need.FEW_ROWS),
          of("sort_array(collect_set($x) $w)", SIMPLE, OPAQUE, Need.FEW_ROWS),
          of(
              "<<count(DISTINCT $x) $w::bigint(size(collect_set($x) $w))>>",
              SIMPLE,
              COUNT,
              Need.FEW_ROWS),
          of("collect_list($x) $w", ANY, OPAQUE, Need.TOTAL_ORDER, Need.FEW_ROWS),
          of(
              "listagg($x, '-') $w",
              field -> field.is(TEXT),
              OPAQUE,
              Need.TOTAL_ORDER,
              Need.FEW_ROWS));

  /** Functions that take a frame, and that a GROUP BY cannot have. */
  static final List<Call> FRAMED =
      List.of(
          of("nth_value($x, 2) $w", ANY, SAME, Need.TOTAL_ORDER),
          of("nth_value($x, 3) IGNORE NULLS $w", ANY, SAME, Need.TOTAL_ORDER));

  /** A call with its arguments. */
  record Bound(String sql, Field field) {
    String item(String window) {
      return sql.replace("$w", window) + " AS " + field;
    }
  }

  /** One of the calls that give a determined result. The first must always do. */
  static Bound pick(Dice dice, List<Call> calls, Relation input, boolean total, boolean fewRows) {
    Call call =
        dice.pick(
            calls.stream()
                .filter(each -> SparkVersion.accepts(each.template))
                .filter(each -> total || !each.needs.contains(Need.TOTAL_ORDER))
                .filter(each -> fewRows || !each.needs.contains(Need.FEW_ROWS))
                .filter(each -> !each.arguments(input, total).isEmpty())
                .toList());
    Field x = dice.pick(call.arguments(input, total));
    Field y = dice.pick(call.arguments(input, total));
    return new Bound(
        call.template.replace("$x", x.name()).replace("$y", y.name()),
        call.result.apply(x).named(dice.name("r")));
  }

  static String forSash(String sql) {
    return chosen(sql, "$1");
  }

  static String forSpark(String sql) {
    return chosen(sql, "$2");
  }

  /** Choices may nest, so the innermost go first. */
  private static String chosen(String sql, String side) {
    String outer = sql.replaceAll("<<((?:(?!<<|>>).)*?)::((?:(?!<<).)*?)>>", side);
    return outer.equals(sql) ? sql : chosen(outer, side);
  }

  private List<Field> arguments(Relation input, boolean total) {
    boolean plainOnly = !total && needs.contains(Need.PLAIN_ARGUMENT);
    return input.usable().stream()
        .filter(argument)
        .filter(field -> !plainOnly || !(field.is(AMBIGUOUS) || field.is(LARGE)))
        .toList();
  }

  @Override
  public String toString() {
    return template + needs.size();
  }

  private static Call of(
      String template, Predicate<Field> argument, UnaryOperator<Field> result, Need... needs) {
    return new Call(template, argument, result, Set.of(needs));
  }

  private static UnaryOperator<Field> giving(Trait... traits) {
    return field -> Field.of(field.name(), traits);
  }
}
