package dev.sash.over.top;

import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;

/** Keeps the rows of each key whose rank is at most the limit. */
public record TopRule(Rank rank, int limit) implements Serializable {
  /** How rows that tie are counted. */
  public enum Rank {
    ROW_NUMBER,
    RANK,
    DENSE_RANK;

    static Optional<Rank> of(Expression function) {
      if (function instanceof RowNumber) {
        return Optional.of(ROW_NUMBER);
      } else if (function instanceof org.apache.spark.sql.catalyst.expressions.Rank) {
        return Optional.of(RANK);
      }
      return function instanceof DenseRank ? Optional.of(DENSE_RANK) : Optional.empty();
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
