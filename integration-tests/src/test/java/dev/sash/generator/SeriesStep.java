package dev.sash.generator;

import static dev.sash.generator.Field.Trait.ROUNDED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Relation.concat;

import java.util.List;

/** GROUPS, EXCLUDE, ewma and interpolate, each with a longer way to say it to stock Spark. */
final class SeriesStep {
  private SeriesStep() {}

  static Relation apply(Dice dice, Relation input) {
    String partition = OverClause.partitionBy(OverClause.partitionKeys(dice.part("keys"), input));
    List<Field> keys = OverClause.orderKeys(dice.part("order"), input);
    String order = partition + OverClause.orderBy(dice, keys);
    String total = partition + OverClause.orderBy(dice, concat(keys, input.identity()));
    return switch (dice.oneOf("groups", "exclude group", "exclude row", "ewma", "interpolate")) {
      case "groups" -> {
        String frame = OverClause.frame(dice.part("frame"), List.of(1, 2, 5, 40), "%d");
        yield byRank(dice, input, partition, order, " GROUPS " + frame, frame);
      }
      case "exclude group" ->
          byRank(
              dice,
              input,
              partition,
              order,
              " GROUPS BETWEEN CURRENT ROW AND 3 FOLLOWING EXCLUDE GROUP",
              "BETWEEN 1 FOLLOWING AND 3 FOLLOWING");
      case "exclude row" -> {
        String start = total + " ROWS BETWEEN " + dice.oneOf("4", "UNBOUNDED") + " PRECEDING AND ";
        Call.Bound call = Call.pick(dice, Call.AGGREGATES, input, true, !input.large());
        yield add(input, call, start + "CURRENT ROW EXCLUDE CURRENT ROW", start + "1 PRECEDING");
      }
      case "ewma" -> ewma(dice, input, total);
      default -> interpolate(dice, input, partition);
    };
  }

  /** A GROUPS frame is a RANGE frame of the dense rank. */
  private static Relation byRank(
      Dice dice, Relation input, String partition, String order, String frame, String range) {
    String rank = dice.name("g");
    Call.Bound call = Call.pick(dice.part("call"), Call.AGGREGATES, input, false, !input.large());
    return add(
        input.through("SELECT *, dense_rank() OVER (" + order + ") AS " + rank + " FROM %s"),
        call,
        order + frame,
        partition + "ORDER BY " + rank + " RANGE " + range);
  }

  private static Relation ewma(Dice dice, Relation input, String order) {
    boolean running = !input.large() && dice.chance(60);
    String frame = running ? " ROWS UNBOUNDED PRECEDING" : " ROWS 9 PRECEDING";
    // Weights that grow with the position give the same mean.
    String sum =
        "aggregate(transform(collect_list(array($x)) $w, (e, n) -> %s * pow(1.25D, n)), 0D,"
            + " (a, b) -> a + nvl(b, 0D))";
    String sql =
        "<<ewma($x, alpha => 0.2) $w::try_divide(%s, %s)>>"
            .formatted(sum.formatted("e[0]"), sum.formatted("nvl2(e[0], 1, 0)"));
    return add(input, bound(dice, input, sql), order + frame, order + frame);
  }

  private static Relation interpolate(Dice dice, Relation input, String partition) {
    Field key = dice.pick(input.with(SMALL));
    String order = partition + OverClause.orderBy(dice, concat(List.of(key), input.identity()));
    String line =
        ("nvl(double($x), if(%3$s = %4$s, (%1$s + %2$s) / 2,"
                + " %1$s + try_divide((%2$s - %1$s) * (double($k) - %3$s), %4$s - %3$s)))")
            .formatted(
                nearest("lag", "$x"),
                nearest("lead", "$x"),
                nearest("lag", "$k"),
                nearest("lead", "$k"));
    String sql = "<<interpolate($x) $w::" + line + ">>";
    return add(input, bound(dice, input, sql.replace("$k", key.name())), order, order);
  }

  private static String nearest(String direction, String column) {
    return direction + "(nvl2($x, double(" + column + "), NULL)) IGNORE NULLS $w";
  }

  private static Call.Bound bound(Dice dice, Relation input, String sql) {
    return new Call.Bound(
        sql.replace("$x", dice.pick(input.with(SMALL)).name()), Field.of(dice.name("r"), ROUNDED));
  }

  private static Relation add(Relation input, Call.Bound call, String forSash, String forSpark) {
    String item =
        "<<%s::%s>>"
            .formatted(
                Call.forSash(call.item("OVER (" + forSash + ")")),
                Call.forSpark(call.item("OVER (" + forSpark + ")")));
    return input.through("SELECT *, " + item + " FROM %s").plusResults(List.of(call.field()));
  }
}
