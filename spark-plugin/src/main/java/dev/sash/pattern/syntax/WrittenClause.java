package dev.sash.pattern.syntax;

import dev.sash.pattern.engine.Clause;
import dev.sash.pattern.engine.Clause.Output;
import dev.sash.pattern.engine.Clause.Skip;
import dev.sash.pattern.engine.Clause.Target;
import dev.sash.pattern.match.RowPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** One MATCH_RECOGNIZE in a user's text: all that it says, and where its expressions are. */
final class WrittenClause {
  /** The tokens from the first, up to the end. */
  record Span(int first, int end) {}

  /** A key of ORDER BY. */
  record Sorting(Span key, boolean ascending, boolean nullsFirst) {}

  private static final List<String> LATER_PARTS =
      List.of("ORDER BY", "ONE ROW", "ALL ROWS", "AFTER MATCH", "PATTERN (");

  final Variables variables = new Variables();
  final List<Span> keys = new ArrayList<>();
  final List<Sorting> order = new ArrayList<>();
  final List<Span> measures = new ArrayList<>();
  final List<String> measureNames = new ArrayList<>();
  final List<Span> within = new ArrayList<>();
  final List<Span> conditions = new ArrayList<>();
  final Clause clause;

  /** From the keyword to its closing parenthesis. */
  final Span whole;

  private final TokenCursor cursor;
  private final List<String> defined = new ArrayList<>();

  /** The cursor is at the keyword. */
  WrittenClause(TokenCursor cursor) {
    this.cursor = cursor;
    int first = cursor.position;
    cursor.expect("MATCH_RECOGNIZE (");
    section("PARTITION", " BY", () -> keys.add(expression(true)));
    section("ORDER", " BY", this::sorting);
    section("MEASURES", "", this::measure);
    Output output = output();
    Target target = target();
    Token skipped =
        target == Target.TO_FIRST || target == Target.TO_LAST ? cursor.name("a variable") : null;
    if (!cursor.take("PATTERN")) {
      throw cursor.expected(
          "PARTITION BY, ORDER BY, MEASURES, ONE ROW or ALL ROWS PER MATCH, AFTER MATCH SKIP and PATTERN, in this order");
    }
    RowPattern pattern =
        new PatternReader(cursor, variables, output != Output.UNMATCHED_ROWS).read();
    if (cursor.take("WITHIN")) {
      within.add(expression(false));
    }
    section("SUBSET", "", this::subset);
    section("DEFINE", "", this::definition);
    if (!cursor.take(")")) {
      throw cursor.expected("WITHIN, SUBSET, DEFINE and ')' after PATTERN, in this order");
    }
    whole = new Span(first, cursor.position);
    if (output == Output.ONE_ROW && keys.isEmpty() && measures.isEmpty()) {
      throw cursor.refusal(
          cursor.tokens.get(first),
          cursor.previous(),
          "This MATCH_RECOGNIZE gives no column. Add MEASURES, PARTITION BY or ALL ROWS PER MATCH.");
    }
    List<String> targets =
        skipped == null ? List.of() : variables.sets().getOrDefault(known(skipped), List.of());
    clause =
        new Clause(
            pattern, variables.inPattern(), defined, output, new Skip(target, targets), null);
  }

  /** In the order of the text. */
  List<Span> expressions() {
    return Stream.of(keys, order.stream().map(Sorting::key).toList(), measures, within, conditions)
        .flatMap(List::stream)
        .toList();
  }

  private void section(String keyword, String rest, Runnable item) {
    if (cursor.sees(keyword)) {
      cursor.expect(keyword + rest);
      do {
        item.run();
      } while (cursor.take(","));
    }
  }

  private Span expression(boolean beforeMeasures) {
    int first = cursor.position;
    while (cursor.position < cursor.tokens.size()
        && !endsExpression(beforeMeasures && cursor.position > first)) {
      cursor.position = cursor.afterGroup(cursor.position);
    }
    if (cursor.position == first) {
      throw cursor.expected("an expression");
    }
    return new Span(first, cursor.position);
  }

  private boolean endsExpression(boolean atMeasures) {
    int at = cursor.position;
    return cursor.sees(",")
        || cursor.nesting(at) < 0
        || (!cursor.word(at - 1).equals(".")
            && (cursor.sees("AS")
                || LATER_PARTS.stream().anyMatch(cursor::sees)
                || (atMeasures && cursor.sees("MEASURES"))
                || (cursor.sees("SUBSET")
                    && cursor.isName(at + 1)
                    && cursor.word(at + 2).equals("="))
                || (cursor.sees("DEFINE")
                    && cursor.isName(at + 1)
                    && cursor.word(at + 2).equals("AS"))));
  }

  private void sorting() {
    Span span = expression(true);
    int end = span.end;
    String nulls =
        end - span.first > 2
                && cursor.word(end - 2).equals("NULLS")
                && cursor.word(end - 1).matches("FIRST|LAST")
            ? cursor.word(end - 1)
            : "";
    end -= nulls.isEmpty() ? 0 : 2;
    boolean directed =
        end - span.first > 1
            && cursor.word(end - 1).matches("ASC|DESC")
            && !cursor.word(end - 2).equals(".");
    boolean ascending = !directed || cursor.word(end - 1).equals("ASC");
    order.add(
        new Sorting(
            new Span(span.first, directed ? end - 1 : end),
            ascending,
            nulls.isEmpty() ? ascending : nulls.equals("FIRST")));
  }

  private void measure() {
    measures.add(expression(false));
    if (!cursor.take("AS")) {
      throw cursor.expected("AS and a name after each measure");
    }
    measureNames.add(TokenCursor.text(cursor.name("the measure's name")));
  }

  private Output output() {
    if (cursor.sees("ONE")) {
      cursor.expect("ONE ROW PER MATCH");
    } else if (cursor.sees("ALL")) {
      cursor.expect("ALL ROWS PER MATCH");
      if (cursor.take("OMIT EMPTY MATCHES")) {
        return Output.NO_EMPTY_MATCHES;
      }
      return !cursor.take("SHOW EMPTY MATCHES") && cursor.take("WITH UNMATCHED ROWS")
          ? Output.UNMATCHED_ROWS
          : Output.ALL_ROWS;
    }
    return Output.ONE_ROW;
  }

  private Target target() {
    if (!cursor.sees("AFTER")) {
      return Target.PAST_LAST_ROW;
    }
    cursor.expect("AFTER MATCH SKIP");
    if (cursor.take("PAST LAST ROW")) {
      return Target.PAST_LAST_ROW;
    } else if (cursor.take("TO NEXT ROW")) {
      return Target.TO_NEXT_ROW;
    } else if (!cursor.take("TO")) {
      throw cursor.expected("PAST LAST ROW, TO NEXT ROW, TO FIRST or TO LAST");
    } else if (cursor.word(cursor.position + 1).equals("PATTERN")
        && cursor.word(cursor.position + 2).equals("(")) {
      // Only a name comes, even if that is FIRST or LAST.
      return Target.TO_LAST;
    } else if (cursor.take("FIRST")) {
      return Target.TO_FIRST;
    }
    cursor.take("LAST");
    return Target.TO_LAST;
  }

  private void subset() {
    Token name = cursor.name("the subset's name");
    if (variables.find(TokenCursor.text(name)).isPresent()) {
      throw cursor.refusal(
          name,
          name,
          "`%s` already names a variable or a subset.".formatted(TokenCursor.text(name)));
    }
    cursor.expect("= (");
    List<String> members = new ArrayList<>();
    do {
      members.add(variable());
    } while (cursor.take(","));
    cursor.expect(")");
    variables.declareSubset(name, members);
  }

  private void definition() {
    String variable = variable();
    if (defined.contains(variable)) {
      throw cursor.refusal(
          cursor.previous(),
          cursor.previous(),
          "%s is defined twice. Join its conditions with AND or OR.".formatted(variable));
    }
    defined.add(variable);
    cursor.expect("AS");
    conditions.add(expression(false));
  }

  private String variable() {
    Token name = cursor.name("a variable");
    String label = known(name);
    if (!variables.inPattern().contains(label)) {
      throw cursor.refusal(
          name,
          name,
          "`%s` is a subset, and a variable of the pattern must stand here."
              .formatted(TokenCursor.text(name)));
    }
    return label;
  }

  private String known(Token name) {
    return variables
        .find(TokenCursor.text(name))
        .orElseThrow(() -> cursor.refusal(name, name, variables.unknown(TokenCursor.text(name))));
  }
}
