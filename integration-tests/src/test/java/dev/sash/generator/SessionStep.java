package dev.sash.generator;

import static dev.sash.generator.Field.Trait.INTEGRAL;
import static dev.sash.generator.Field.Trait.ORDERED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Field.Trait.TIME;
import static dev.sash.generator.Relation.concat;
import static dev.sash.generator.Relation.list;

import dev.sash.generator.Call.Bound;
import java.util.ArrayList;
import java.util.List;

/** A GROUP BY of sessions, whose gap is a constant or each row's own. */
final class SessionStep {
  private SessionStep() {}

  static Relation apply(Dice dice, Relation input) {
    Field time = dice.pick(input.with(TIME));
    String gap =
        dice.oneOf(
            "'30 minutes'",
            "'1 second'",
            "'1 day'",
            "'1 month'",
            "make_interval(0, 0, 0, 0, int(pmod(%s, 5)) - 1)"
                .formatted(dice.pick(input.with(INTEGRAL))));
    List<Field> keys =
        OverClause.partitionKeys(dice.part("keys"), input).stream().filter(Field::isKey).toList();
    Field count = Field.of(dice.name("c"), ORDERED, SMALL, INTEGRAL);
    Field opening = time.named(dice.name("s"));
    Field closing = Field.of(dice.name("e"), ORDERED);
    List<String> items =
        new ArrayList<>(
            List.of(
                "count(*) AS " + count,
                "session_window.start AS " + opening,
                "session_window.end AS " + closing));
    List<Field> fields = new ArrayList<>(List.of(count, opening, closing));
    for (Dice call : dice.parts("call", 4, 55)) {
      Bound bound = Call.pick(call, Call.AGGREGATES, input, false, true);
      boolean filtered = bound.sql().endsWith(") $w") && call.chance(25);
      // With several kinds of DISTINCT, Spark finds other sessions than for a collected set.
      if (!bound.sql().contains("DISTINCT")) {
        items.add(bound.item(filtered ? "FILTER (WHERE " + PlainStep.test(call, input) + ")" : ""));
        fields.add(bound.field());
      }
    }
    if (dice.part("distinct").chance(20)) {
      Field distinct = Field.of(dice.name("d"), ORDERED, SMALL, INTEGRAL);
      items.add("count(DISTINCT %s) AS %s".formatted(dice.pick(input.with(INTEGRAL)), distinct));
      fields.add(distinct);
    }
    keys.forEach(key -> items.add(key.name()));
    List<Object> groups = new ArrayList<>(keys);
    groups.add(
        dice.part("first").chance(30) ? 0 : keys.size(),
        "session_window(%s, %s)".formatted(time, gap));
    Relation grouped = input.through("SELECT " + list(items) + " FROM %s GROUP BY " + list(groups));
    return new Relation(
        grouped.from(), concat(fields, keys), concat(List.of(opening), keys), fields, true);
  }
}
