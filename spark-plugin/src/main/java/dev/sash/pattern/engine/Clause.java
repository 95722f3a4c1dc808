package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.RowPattern;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The parts of a MATCH_RECOGNIZE that are no expressions.
 *
 * @param variables those of the pattern, under the names that CLASSIFIER gives
 * @param defined those that have a condition, in the order of the conditions
 */
public record Clause(
    RowPattern pattern,
    List<String> variables,
    List<String> defined,
    Output output,
    Skip skip,
    @Nullable Within within)
    implements Serializable {

  /** Which rows come out. */
  public enum Output {
    ONE_ROW("ONE ROW PER MATCH"),
    ALL_ROWS("ALL ROWS PER MATCH"),
    NO_EMPTY_MATCHES("ALL ROWS PER MATCH OMIT EMPTY MATCHES"),
    UNMATCHED_ROWS("ALL ROWS PER MATCH WITH UNMATCHED ROWS");

    public final String sql;

    Output(String sql) {
      this.sql = sql;
    }
  }

  /** Where the search goes on after a match. */
  public enum Target {
    PAST_LAST_ROW,
    TO_NEXT_ROW,
    TO_FIRST,
    TO_LAST
  }

  /** The variables are those of TO FIRST or TO LAST. */
  public record Skip(Target target, List<String> variables) implements Serializable {
    @Override
    public String toString() {
      return (target.name().replace('_', ' ') + " " + Place.text(variables)).strip();
    }
  }

  public Clause with(Within limit) {
    return new Clause(pattern, variables, defined, output, skip, limit);
  }

  public boolean givesAllRows() {
    return output != Output.ONE_ROW;
  }

  /** The columns of its input that the operator gives out. */
  public List<Attribute> passed(Seq<Attribute> keys, Seq<Attribute> input) {
    AttributeSet passed = Columns.set(givesAllRows() ? input : keys);
    return Scala.list(input).stream().filter(passed::contains).toList();
  }

  /** The parser has refused a pattern that is too large. */
  public Automaton automaton() {
    return Automaton.of(pattern, variables).orElseThrow();
  }

  public String patternText() {
    String text = pattern.toString();
    boolean bracketed =
        pattern instanceof RowPattern.Sequence || pattern instanceof RowPattern.Alternatives;
    return "PATTERN "
        + (bracketed ? text : "(" + text + ")")
        + (within == null ? "" : " WITHIN " + within);
  }

  @Override
  public String toString() {
    return "%s AFTER MATCH SKIP %s %s".formatted(output.sql, skip, patternText());
  }
}
