package dev.sash.generator;

import static dev.sash.generator.Field.Trait.INTEGRAL;
import static dev.sash.generator.Field.Trait.ORDERED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Field.Trait.TIME;
import static dev.sash.generator.Relation.concat;

import java.util.List;
import java.util.stream.Collectors;

/** The steps of a query that stand around its windows. */
enum PlainStep {
  FILTER {
    @Override
    Relation apply(Dice dice, Relation input) {
      return input.through("SELECT * FROM %s WHERE " + test(dice, input));
    }
  },

  /** An outer join makes a column nullable that was not. */
  JOIN {
    @Override
    Relation apply(Dice dice, Relation input) {
      Field joined = Field.of(dice.name("j"), ORDERED, SMALL, INTEGRAL);
      return input
          .through(
              "SELECT * FROM %%s %s JOIN (SELECT id AS %s FROM range(-3, 40, 2)) ON %s = %2$s"
                  .formatted(dice.oneOf("INNER", "LEFT"), joined, dice.pick(input.with(INTEGRAL))))
          .plus(List.of(joined));
    }
  },

  /** Both sides have the same plan, so Spark reuses an exchange. */
  SELF_JOIN {
    @Override
    Relation apply(Dice dice, Relation input) {
      Field copied = dice.pick(input.results().isEmpty() ? input.fields() : input.results());
      Field copy = copied.named(dice.name("o"));
      String same =
          input.identity().stream()
              .map(key -> "a.%1$s <=> b.%1$s".formatted(key))
              .collect(Collectors.joining(" AND "));
      return input
          .through("SELECT a.*, b." + copied + " AS " + copy + " FROM %s a JOIN %s b ON " + same)
          .plusResults(List.of(copy));
    }
  },

  UNION {
    @Override
    Relation apply(Dice dice, Relation input) {
      Field side = Field.of(dice.name("u"), ORDERED, SMALL, INTEGRAL);
      return input
          .through(
              "SELECT *, 0 AS "
                  + side
                  + " FROM %s UNION ALL SELECT *, 1 FROM %s WHERE "
                  + test(dice, input))
          .plus(List.of(side))
          .identifiedAlsoBy(side);
    }
  },

  SUBQUERY {
    @Override
    Relation apply(Dice dice, Relation input) {
      String moving = "SELECT max(i) OVER (ORDER BY id ROWS 3 PRECEDING) % 5 AS m FROM t";
      String test =
          dice.oneOf(
              " >= (SELECT min(few) FROM t)",
              " IN (" + moving + ")",
              " <> (SELECT max(m) FROM (" + moving + "))");
      return input.through("SELECT * FROM %s WHERE " + dice.pick(input.with(INTEGRAL)) + test);
    }
  },

  /** Gives the next step a partitioning and an order that it may trust. */
  ARRANGE {
    @Override
    Relation apply(Dice dice, Relation input) {
      Field key = dice.pick(input.where(Field::isKey));
      String how = dice.oneOf("DISTRIBUTE BY ", "CLUSTER BY ", "SORT BY ");
      return input.through("SELECT * FROM %s " + how + key);
    }
  },

  LIMIT {
    @Override
    Relation apply(Dice dice, Relation input) {
      List<Field> order = concat(OverClause.orderKeys(dice.part("order"), input), input.identity());
      return input.through(
          "SELECT * FROM %s " + OverClause.orderBy(dice, order) + " LIMIT " + dice.oneOf(5, 200));
    }
  };

  abstract Relation apply(Dice dice, Relation input);

  static String test(Dice dice, Relation input) {
    if (dice.chance(20) && !input.with(TIME).isEmpty()) {
      return dice.pick(input.with(TIME)) + dice.oneOf(" < '2024-03-31'", " >= '1970-01-01'");
    }
    return dice.chance(30)
        ? dice.pick(input.usable()) + " IS NOT NULL"
        : dice.pick(input.with(INTEGRAL)) + dice.oneOf(" <> 1", " > 0", " % 3 = 0", " <= 2");
  }
}
