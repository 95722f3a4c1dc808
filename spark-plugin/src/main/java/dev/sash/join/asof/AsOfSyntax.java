package dev.sash.join.asof;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.Parse;
import dev.sash.catalyst.shim.ParseErrors;
import dev.sash.syntax.Marks;
import dev.sash.syntax.Syntax;
import dev.sash.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.UsingJoin;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Reads {@code ASOF JOIN r MATCH_CONDITION (m) [ON c | USING (k)]} in text that the next parser
 * refuses. That parser is shown {@code JOIN r ON match(m) [OR c | OR using(k)]}: nothing binds less
 * tightly than OR, so the condition needs no parentheses.
 */
public final class AsOfSyntax implements Syntax {
  private static final Marks MARKS = new Marks("asof");
  private static final String KEYWORD = "MATCH_CONDITION";
  private static final String MATCH = "sash:match";
  private static final String USING = "sash:using";
  private static final Set<String> JOIN_WORDS =
      Set.of("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
  private static final String FORM =
      "write an as-of join as `l [LEFT] ASOF JOIN r MATCH_CONDITION (l.time >= r.time) ON l.key = r.key`";

  @Override
  public boolean mayFollowQueryIn(String sql) {
    return sql.toUpperCase(Locale.ROOT).contains(KEYWORD);
  }

  @Override
  public <T extends TreeNode<T>> T parse(String stored, Parse<T> next) throws ParseException {
    String sql = MARKS.erased(stored);
    try {
      return next.run(sql);
    } catch (ParseException refusal) {
      List<Token> tokens = Tokens.of(sql);
      Marks.Draft draft = MARKS.on(sql);
      List<Token> incomplete = new ArrayList<>();
      boolean marked = false;
      for (int index = 0; index < tokens.size(); index++) {
        if (word(tokens, index).equals("ASOF") && JOIN_WORDS.contains(word(tokens, index + 1))) {
          int match = matchCondition(tokens, index);
          if (match < 0) {
            incomplete.add(tokens.get(index));
          } else {
            mark(draft, sql, tokens, index, match);
            marked = true;
          }
        }
      }
      try {
        if (!marked) {
          throw refusal;
        }
        return draft.parse(next, AsOfSyntax::read);
      } catch (ParseException mistake) {
        throw isOtherDialect(draft, incomplete, next)
            ? misspelled(sql, incomplete.get(0))
            : mistake;
      }
    }
  }

  /** ASOF may be an alias. It is taken for DuckDB's keyword only if nothing else is wrong. */
  private static <T extends TreeNode<T>> boolean isOtherDialect(
      Marks.Draft draft, List<Token> incomplete, Parse<T> next) {
    incomplete.forEach(draft::hide);
    try {
      return !incomplete.isEmpty() && draft.parse(next, node -> node) != null;
    } catch (ParseException other) {
      return false;
    }
  }

  /** The place of the MATCH_CONDITION of the join that starts here, or -1. */
  private static int matchCondition(List<Token> tokens, int asof) {
    int joins = 0;
    for (int index = asof + 1; index < tokens.size() && joins < 2; index = after(tokens, index)) {
      String word = word(tokens, index);
      if (word.equals(KEYWORD) && word(tokens, index + 1).equals("(")) {
        return index;
      } else if (word.equals(")") || word.equals(";")) {
        break;
      }
      joins += word.equals("JOIN") && !word(tokens, index - 1).equals(".") ? 1 : 0;
    }
    return -1;
  }

  private static void mark(Marks.Draft draft, String sql, List<Token> tokens, int asof, int match)
      throws ParseException {
    if (!word(tokens, asof + 1).equals("JOIN")) {
      throw misspelled(sql, tokens.get(asof));
    }
    draft.hide(tokens.get(asof));
    replace(draft, tokens.get(match), "ON `" + MATCH + "`");
    int rest = after(tokens, match + 1);
    if (word(tokens, rest).equals("ON")) {
      replace(draft, tokens.get(rest), "OR");
    } else if (word(tokens, rest).equals("USING")) {
      replace(draft, tokens.get(rest), "OR `" + USING + "`");
    } else if (word(tokens, rest).equals("OR") || word(tokens, rest).equals("AND")) {
      throw misspelled(sql, tokens.get(rest));
    }
  }

  private static void replace(Marks.Draft draft, Token token, String text) {
    draft.insertBefore(token, text);
    draft.hide(token);
  }

  /** The place after a token, or after the parentheses that it opens. */
  private static int after(List<Token> tokens, int start) {
    int depth = 0;
    int index = start;
    do {
      String word = word(tokens, index++);
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    } while (depth > 0 && index < tokens.size());
    return index;
  }

  private static String word(List<Token> tokens, int index) {
    return index < tokens.size() ? Tokens.word(tokens.get(index)) : "";
  }

  private static ParseException misspelled(String sql, Token token) {
    return ParseErrors.at(
        sql,
        token.getLine(),
        token.getCharPositionInLine(),
        "PARSE_SYNTAX_ERROR",
        Map.of("error", "'" + token.getText() + "'", "hint", ": " + FORM));
  }

  private static TreeNode<?> read(TreeNode<?> node) {
    if (node instanceof LateralJoin join
        && join.condition().exists(test -> test.exists(part -> isCall(part, MATCH)))) {
      throw Errors.analysis(
          Condition.SYNTAX, "the right side of an as-of join cannot be LATERAL", join.origin());
    }
    if (!(node instanceof Join join)
        || join.condition().isEmpty()
        || !join.condition().get().exists(part -> isCall(part, MATCH))) {
      return node;
    }
    List<Expression> parts = disjuncts(join.condition().get());
    Expression rest = parts.stream().skip(1).reduce(Or::new).orElse(Literal.TrueLiteral());
    if (!isCall(parts.get(0), MATCH) || parts.get(0).children().size() != 1) {
      throw Errors.analysis(Condition.SYNTAX, FORM, join.origin());
    }
    Expression match = AsOfMatch.of(parts.get(0).children().head());
    if (!rest.exists(part -> isCall(part, USING))) {
      return new Join(
          join.left(),
          join.right(),
          join.joinType(),
          Option.apply(new And(match, rest)),
          join.hint());
    }
    if (!isCall(rest, USING)
        || rest.children().isEmpty()
        || !rest.children()
            .forall(
                key -> key instanceof UnresolvedAttribute name && name.nameParts().size() == 1)) {
      throw Errors.analysis(Condition.SYNTAX, "USING takes the names of columns", join.origin());
    }
    Seq<String> names =
        Scala.mapped(rest.children(), key -> ((UnresolvedAttribute) key).nameParts().head());
    return new Filter(
        match,
        new Join(
            join.left(),
            join.right(),
            new UsingJoin(join.joinType(), names),
            Option.empty(),
            join.hint()));
  }

  private static List<Expression> disjuncts(Expression test) {
    return test instanceof Or either
        ? Scala.list(Columns.concat(disjuncts(either.left()), disjuncts(either.right())))
        : List.of(test);
  }

  private static boolean isCall(Expression part, String name) {
    return part instanceof UnresolvedFunction call && call.nameParts().head().equals(name);
  }
}
