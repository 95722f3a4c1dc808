package dev.sash.generator;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A query whose rows are determined, as a multiset.
 *
 * @param from text that can follow FROM
 * @param identity fields that tell all rows apart, and so make an order total
 * @param results the fields that windows have added, which the final query must keep
 * @param large whether a frame can hold so many rows that Spark needs seconds to rescan it
 */
record Relation(
    String from, List<Field> fields, List<Field> identity, List<Field> results, boolean large) {

  /** The first is always an integer. */
  List<Field> usable() {
    return where(field -> !field.is(Field.Trait.ROUNDED));
  }

  List<Field> where(Predicate<Field> test) {
    return fields.stream().filter(test).toList();
  }

  List<Field> with(Field.Trait trait) {
    return where(field -> field.is(trait));
  }

  /** The same fields from another query, in which %s is this relation. */
  Relation through(String query) {
    return new Relation("(" + query.replace("%s", from) + ")", fields, identity, results, large);
  }

  Relation plus(List<Field> added) {
    return new Relation(from, concat(fields, added), identity, results, large);
  }

  Relation plusResults(List<Field> added) {
    return new Relation(from, concat(fields, added), identity, concat(results, added), large);
  }

  Relation identifiedAlsoBy(Field field) {
    return new Relation(from, fields, concat(identity, List.of(field)), results, large);
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  static String list(Collection<?> items) {
    return items.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
