package dev.sash.generator;

import java.util.Set;

/** A column of a generated relation, with what a query may do to it. */
record Field(String name, Set<Trait> traits) {
  enum Trait {
    /** It can be a key or be compared. */
    ORDERED,
    /** Values that compare equal can be told apart, as 0.0 and -0.0 or 'a' and 'A' can. */
    AMBIGUOUS,
    /** A number whose sums are exact and far from overflow. */
    SMALL,
    /** A number whose sums can overflow. */
    LARGE,
    INTEGRAL,
    TEXT,
    BOOLEAN,
    DATE,
    TIME,
    /** A result that may differ by rounding, so no later step may use it. */
    ROUNDED
  }

  static Field of(String name, Trait... traits) {
    return new Field(name, Set.of(traits));
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether one value stands for all that equal it. */
  boolean isKey() {
    return is(Trait.ORDERED) && !is(Trait.AMBIGUOUS);
  }

  Field named(String newName) {
    return new Field(newName, traits);
  }

  @Override
  public String toString() {
    return name;
  }
}
