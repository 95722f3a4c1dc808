package dev.sash.over.top;

import dev.sash.function.Traits;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Keeps the rows of each key whose rank is at most the limit. */
record TopRule(Rank rank, int limit) implements Serializable {
  /** How rows that tie are counted. */
  public enum Rank {
    ROW_NUMBER,
    RANK,
    DENSE_RANK;

    static Optional<Rank> of(Expression function) {
      return switch (Traits.of(function).kind()) {
        case ROW_NUMBER -> Optional.of(ROW_NUMBER);
        case RANK -> Optional.of(RANK);
        case DENSE_RANK -> Optional.of(DENSE_RANK);
        default -> Optional.empty();
      };
    }
  }

  boolean keepsTies() {
    return rank != Rank.ROW_NUMBER;
  }

  @Override
  public String toString() {
    return rank.name().toLowerCase(Locale.ROOT) + "() <= " + limit;
  }
}
