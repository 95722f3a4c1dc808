package dev.sash.pattern.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.CaseClasses;
import dev.sash.pattern.analysis.PatternCall;
import dev.sash.pattern.analysis.PatternCall.Kind;
import dev.sash.pattern.analysis.UnresolvedPattern;
import dev.sash.pattern.syntax.WrittenClause.Sorting;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnresolvedNamedLambdaVariable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Puts a clause together with its expressions, as Spark's parser returned them. */
final class ParsedClause {
  /** Spark would add their columns to the input, and repeat or drop its rows, before the search. */
  private static final Set<String> TIME_WINDOWS =
      Set.of("window", "session_window", "cumulate_window");

  private final WrittenClause written;
  private final Iterator<Expression> expressions;

  ParsedClause(WrittenClause written, List<Expression> expressions) {
    this.written = written;
    this.expressions = expressions.iterator();
  }

  LogicalPlan over(LogicalPlan relation) {
    return new UnresolvedPattern(
        written.clause,
        new UnresolvedPattern.Names(written.variables.sets(), written.measureNames),
        next(written.keys, key -> expressions.next()),
        next(written.order, this::sortOrder),
        next(written.measures, measure -> read(expressions.next(), Set.of())),
        next(written.within, limit -> expressions.next()).headOption(),
        next(written.conditions, condition -> read(expressions.next(), Set.of())),
        relation);
  }

  private static <T, R> Seq<R> next(List<T> items, Function<T, R> read) {
    return Scala.seq(items.stream().map(read).toList());
  }

  private SortOrder sortOrder(Sorting sorting) {
    Expression key = expressions.next();
    if (key instanceof Literal constant && constant.value() instanceof Integer) {
      throw refusal(
          key,
          "The ORDER BY of MATCH_RECOGNIZE takes no column's position. Write the column's name.");
    }
    return new SortOrder(
        key,
        sorting.ascending() ? Ascending$.MODULE$ : Descending$.MODULE$,
        sorting.nullsFirst() ? NullsFirst$.MODULE$ : NullsLast$.MODULE$,
        Scala.seqOf());
  }

  /** The arguments of the lambdas around a part hide the variables of those names. */
  private Expression read(Expression part, Set<String> hidden) {
    return CurrentOrigin.withOrigin(
        part.origin(),
        () -> {
          if (part instanceof UnresolvedAttribute column) {
            return column(part, Scala.list(column.nameParts()), hidden);
          } else if (part instanceof UnresolvedNamedLambdaVariable name) {
            return column(part, Scala.list(name.nameParts()), hidden);
          } else if (part instanceof UnresolvedFunction call) {
            return call(call, hidden);
          } else if (part instanceof LambdaFunction lambda) {
            Set<String> inner = new HashSet<>(hidden);
            lambda
                .arguments()
                .foreach(argument -> written.variables.find(argument.name()).map(inner::add));
            return part.mapChildren(child -> read(child, inner));
          }
          return part.mapChildren(child -> read(child, hidden));
        });
  }

  private Expression column(Expression part, List<String> names, Set<String> hidden) {
    return written
        .variables
        .find(names.get(0))
        .filter(variable -> names.size() > 1 && !hidden.contains(variable))
        .map(
            variable ->
                qualified(
                    variable, new UnresolvedAttribute(Scala.seq(names.subList(1, names.size())))))
        .orElse(part);
  }

  private static Expression qualified(String variable, Expression value) {
    return new PatternCall(Kind.VARIABLE, variable, Scala.seqOf(value));
  }

  private Expression call(UnresolvedFunction call, Set<String> hidden) {
    List<String> names = Scala.list(call.nameParts());
    if (names.size() == 1 && TIME_WINDOWS.contains(names.get(0).toLowerCase(Locale.ROOT))) {
      throw refusal(
          call,
          "A measure or a condition cannot hold %s(). Call it on the result of MATCH_RECOGNIZE, or in a subquery."
              .formatted(names.get(0)));
    } else if (names.size() < 2 || !names.get(0).startsWith(ClauseMarks.QUALIFIER)) {
      return withRowCounts(call).mapChildren(child -> read(child, hidden));
    }
    String name = names.get(1).toUpperCase(Locale.ROOT);
    Expression plain =
        names.size() == 2 && ClauseMarks.FUNCTIONS.contains(name)
            ? own(Kind.valueOf(name), call, hidden)
            : read(with(call, 0, Scala.seq(names.subList(1, names.size()))), hidden);
    String semantics = names.get(0).substring(ClauseMarks.QUALIFIER.length());
    return semantics.isEmpty()
        ? plain
        : new PatternCall(Kind.valueOf(semantics), "", Scala.seqOf(plain));
  }

  /** {@code count(a.*)} counts a constant for each row of a, and {@code count()} for every row. */
  private Expression withRowCounts(UnresolvedFunction call) {
    if (!call.nameParts().mkString(".").equalsIgnoreCase("count")
        || call.isDistinct()
        || call.arguments().size() > 1) {
      return call;
    }
    Expression one = new Literal(1, DataTypes.IntegerType);
    if (call.arguments().isEmpty()) {
      return with(call, 1, Scala.seqOf(one));
    } else if (call.arguments().head() instanceof UnresolvedStar star) {
      Expression counted =
          star.target().isEmpty()
              ? one
              : qualified(variable(star.target().get().mkString("."), star), one);
      return with(call, 1, Scala.seqOf(counted));
    }
    return call;
  }

  private Expression own(Kind kind, UnresolvedFunction call, Set<String> hidden) {
    Seq<Expression> arguments = call.arguments();
    // Its type differs between versions of Spark.
    String nulls = String.valueOf(call.productElement(4));
    if (call.isDistinct() || call.children().size() > arguments.size() || nulls.contains("true")) {
      throw refusal(
          call,
          "In MATCH_RECOGNIZE, %s takes no DISTINCT, FILTER or IGNORE NULLS. The aggregates first_value and last_value do."
              .formatted(kind));
    } else if (kind == Kind.CLASSIFIER
        && arguments.size() == 1
        && arguments.head() instanceof UnresolvedAttribute name) {
      return new PatternCall(kind, variable(name.nameParts().mkString("."), name), Scala.seqOf());
    }
    boolean navigates = kind != Kind.CLASSIFIER && kind != Kind.MATCH_NUMBER;
    if (navigates ? arguments.isEmpty() || arguments.size() > 2 : arguments.nonEmpty()) {
      String takes =
          navigates
              ? "a value, and perhaps an offset"
              : kind == Kind.CLASSIFIER ? "no argument, or a variable or subset" : "no argument";
      throw refusal(call, "%s takes %s.".formatted(kind, takes));
    }
    return new PatternCall(kind, "", Scala.mapped(arguments, argument -> read(argument, hidden)));
  }

  private String variable(String name, Expression at) {
    return written
        .variables
        .find(name)
        .orElseThrow(() -> refusal(at, written.variables.unknown(name)));
  }

  /** The constructor differs between versions, but begins with the name and the arguments. */
  private static Expression with(UnresolvedFunction call, int index, Object part) {
    @Nullable Object[] parts = CaseClasses.parts(call);
    parts[index] = part;
    return call.makeCopy(parts);
  }

  private static RuntimeException refusal(Expression at, String message) {
    return Errors.analysis(Condition.INVALID_QUERY, message, at.origin());
  }
}
