package dev.sash.generator;

import static dev.sash.generator.Field.Trait.DATE;
import static dev.sash.generator.Field.Trait.ORDERED;
import static dev.sash.generator.Field.Trait.SMALL;
import static dev.sash.generator.Field.Trait.TIME;
import static dev.sash.generator.Relation.concat;
import static dev.sash.generator.Relation.list;

import java.util.List;

/**
 * What follows OVER.
 *
 * @param total whether no two rows tie
 * @param narrow whether its frames hold a few rows each
 * @param calls the functions that can have it
 */
record OverClause(String sql, boolean total, boolean narrow, List<Call> calls) {
  private static final List<Call> WITH_FRAME = concat(Call.AGGREGATES, Call.FRAMED);
  private static final List<String> DIRECTIONS =
      List.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST");

  private enum Kind {
    WHOLE_PARTITION,
    NO_FRAME,
    POSITIONAL,
    ROWS,
    RANGE
  }

  static OverClause of(Dice dice, Relation input, List<Field> keys) {
    String partition = partitionBy(keys);
    Kind kind = dice.oneOf(Kind.values());
    List<Field> order = orderKeys(dice.part("order"), input);
    boolean total = kind == Kind.ROWS || dice.chance(60);
    String ordered = partition + orderBy(dice, total ? concat(order, input.identity()) : order);
    return switch (kind) {
      case WHOLE_PARTITION -> new OverClause(partition, false, false, Call.AGGREGATES);
      case NO_FRAME -> new OverClause(ordered, total, false, WITH_FRAME);
      case POSITIONAL -> new OverClause(ordered, total, true, Call.POSITIONAL);
      case ROWS -> {
        String frame = frame(dice.part("frame"), List.of(1, 2, 5, 40, 700), "%d");
        boolean narrow = !frame.matches(".*(UNBOUNDED|700).*");
        yield new OverClause(ordered + " ROWS " + frame, true, narrow, WITH_FRAME);
      }
      case RANGE -> range(dice.part("range"), input, partition);
    };
  }

  /** None, for a window over all rows, or up to two. */
  static List<Field> partitionKeys(Dice dice, Relation input) {
    List<Field> coarse = input.where(field -> field.name().matches("few|hot|word|flag|tiny"));
    return dice.parts("key", 2, 55).stream()
        .map(key -> key.pick(key.chance(50) || coarse.isEmpty() ? input.with(ORDERED) : coarse))
        .distinct()
        .toList();
  }

  static List<Field> orderKeys(Dice dice, Relation input) {
    return concat(List.of(dice), dice.parts("more", 2, 25)).stream()
        .map(key -> key.pick(input.with(ORDERED)))
        .distinct()
        .toList();
  }

  static String partitionBy(List<Field> keys) {
    return keys.isEmpty() ? "" : "PARTITION BY " + list(keys) + " ";
  }

  static String orderBy(Dice dice, List<Field> keys) {
    return "ORDER BY "
        + list(keys.stream().map(key -> key + dice.part(key.name()).pick(DIRECTIONS)).toList());
  }

  private static OverClause range(Dice dice, Relation input, String partition) {
    // Spark casts an offset to the key's type, so it must fit a TINYINT.
    Field key =
        dice.pick(input.where(field -> field.is(SMALL) || field.is(DATE) || field.is(TIME)));
    String offset =
        key.is(TIME)
            ? dice.oneOf("INTERVAL %d HOURS", "INTERVAL %d MINUTES", "INTERVAL %d DAYS")
            : "%d";
    String frame = frame(dice.part("frame"), List.of(1, 0, 3, 20, 100), offset);
    boolean total = input.identity().equals(List.of(key));
    return new OverClause(
        partition + orderBy(dice, List.of(key)) + " RANGE " + frame, total, false, WITH_FRAME);
  }

  static String frame(Dice dice, List<Integer> distances, String offset) {
    int one = dice.pick(distances) * (dice.chance(20) ? 1 : -1);
    int other = dice.chance(50) ? dice.pick(distances) * (dice.chance(30) ? -1 : 1) : 0;
    return "BETWEEN %s AND %s"
        .formatted(
            dice.chance(20) ? "UNBOUNDED PRECEDING" : bound(Math.min(one, other), offset),
            dice.chance(15) ? "UNBOUNDED FOLLOWING" : bound(Math.max(one, other), offset));
  }

  private static String bound(int distance, String offset) {
    return distance == 0
        ? "CURRENT ROW"
        : offset.formatted(Math.abs(distance)) + (distance < 0 ? " PRECEDING" : " FOLLOWING");
  }
}
