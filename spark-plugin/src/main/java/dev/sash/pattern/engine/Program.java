package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.pattern.engine.Term.Kind;
import dev.sash.pattern.match.Automaton;
import dev.sash.pattern.match.Dependence;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.trees.Origin;
import scala.collection.immutable.Seq;

/**
 * What a task needs to run a MATCH_RECOGNIZE. A row of its output is the columns that pass through,
 * and then the first terms.
 *
 * @param conditions they and the aggregates refer to terms by bound references
 * @param shown how many of the terms are given out
 */
public record Program(
    Clause clause,
    Seq<Attribute> keys,
    Seq<SortOrder> order,
    Seq<Expression> conditions,
    Seq<Term> terms,
    int shown,
    Seq<Attribute> input,
    int stepsPerRow,
    Origin origin)
    implements Serializable {

  public List<Attribute> passed() {
    return clause.passed(keys, input);
  }

  /** How many rows before a match's first may be read. */
  public int lookBack(Automaton automaton) {
    int most = 0;
    for (int index = 0; index < conditions.size(); index++) {
      int depth = automaton.fewestRowsBefore(List.of(clause.defined().get(index)));
      for (Term term : termsIn(conditions.apply(index)).toList()) {
        most = Math.max(most, lookBack(term, depth, automaton));
      }
    }
    for (Term term : Scala.list(terms).subList(0, shown)) {
      most = Math.max(most, lookBack(term, 0, automaton));
    }
    return most;
  }

  private static int lookBack(Term term, int currentDepth, Automaton automaton) {
    Place place = term.place;
    if (term.kind != Kind.COLUMN || place.moved() >= 0) {
      return 0;
    } else if (!place.variables().isEmpty()) {
      return -place.moved() - automaton.fewestRowsBefore(place.variables());
    }
    int depth =
        place.from() == Place.From.FIRST
            ? place.skipped()
            : Math.max(0, currentDepth - place.skipped());
    return -place.moved() - depth;
  }

  public boolean numbersMatches() {
    return terms.exists(term -> term.kind == Kind.MATCH_NUMBER);
  }

  /** The expression with its terms in place of the references to them. */
  private Expression written(Expression expression) {
    return expression instanceof BoundReference term
        ? written(terms.apply(term.ordinal()))
        : expression.mapChildren(this::written);
  }

  /** The conditions with their terms in place, in the order of their variables' names. */
  public Map<String, Expression> writtenConditions() {
    Map<String, Expression> byVariable = new TreeMap<>();
    for (int index = 0; index < conditions.size(); index++) {
      byVariable.put(clause.defined().get(index), written(conditions.apply(index)));
    }
    return byVariable;
  }

  /** The conditions, as DEFINE has them. */
  public String definitions(Function<Expression, String> text) {
    return writtenConditions().entrySet().stream()
        .map(each -> each.getKey() + " AS " + text.apply(each.getValue()))
        .collect(Collectors.joining(", "));
  }

  /** For EXPLAIN. */
  public String describe(int maxFields) {
    Seq<String> results =
        Scala.seq(
            Scala.list(terms).subList(0, shown).stream().map(term -> written(term).sql()).toList());
    return "%s, %s, %s, %s%s"
        .formatted(
            keys.mkString("[", ", ", "]"),
            order.mkString("[", ", ", "]"),
            org.apache.spark.sql.catalyst.util.package$.MODULE$.truncatedString(
                results, "[", ", ", "]", maxFields),
            clause,
            conditions.isEmpty() ? "" : " DEFINE " + definitions(Expression::sql));
  }

  /** For the report of who runs each window. */
  public String summary() {
    return "MATCH_RECOGNIZE "
        + clause.patternText()
        + RunsWindows.over(Scala.mapped(keys, key -> (Expression) key), order);
  }

  Stream<Term> termsIn(Expression expression) {
    return Columns.descendants(expression)
        .filter(BoundReference.class::isInstance)
        .map(term -> terms.apply(((BoundReference) term).ordinal()));
  }

  /** Those that conditions read. */
  Stream<Term> tested() {
    return Scala.list(conditions).stream().flatMap(this::termsIn);
  }

  Dependence dependence(Term term, Automaton automaton) {
    Place place = term.place;
    if (term.kind == Kind.MATCH_NUMBER) {
      return Dependence.START;
    } else if (term.kind == Kind.COLUMN && (place.isRelative() || place.equals(Place.EACH))) {
      return Dependence.NONE;
    } else if (term.kind == Kind.CLASSIFIER) {
      return place.equals(Place.CURRENT) ? Dependence.NONE : Dependence.VARIABLES;
    }
    return automaton.isFixedByStart(place.variables())
            && termsIn(term).noneMatch(argument -> argument.kind == Kind.CLASSIFIER)
        ? Dependence.START
        : Dependence.VARIABLES;
  }

  int ordinal(Expression column) {
    return ((BoundReference) Projections.bind(column, input)).ordinal();
  }
}
