package dev.sash.pattern.syntax;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.ParseErrors;
import dev.sash.syntax.Tokens;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.trees.Origin;
import scala.Option;

/** A place in a statement's tokens. */
final class TokenCursor {
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_]*");
  private static final Pattern QUOTED = Pattern.compile("(?s)([`\"]).+\\1");

  final List<Token> tokens;
  int position;
  private final String sql;

  TokenCursor(String sql, List<Token> tokens, int position) {
    this.sql = sql;
    this.tokens = tokens;
    this.position = position;
  }

  /** The text of a token in capitals, which is empty outside the statement. */
  String word(int index) {
    return index < 0 || index >= tokens.size() ? "" : Tokens.word(tokens.get(index));
  }

  /** Whether these words or symbols, which spaces set apart, come next. */
  boolean sees(String phrase) {
    String[] words = phrase.split(" ", -1);
    return IntStream.range(0, words.length)
        .allMatch(index -> words[index].equals(word(position + index)));
  }

  boolean take(String phrase) {
    boolean seen = sees(phrase);
    position += seen ? StringUtils.countMatches(phrase, ' ') + 1 : 0;
    return seen;
  }

  void expect(String phrase) {
    for (String word : phrase.split(" ", -1)) {
      if (!take(word)) {
        throw expected(WORD.matcher(word).matches() ? phrase : "'" + word + "'");
      }
    }
  }

  boolean isName(int index) {
    return WORD.matcher(word(index)).matches() || QUOTED.matcher(word(index)).matches();
  }

  /** The next token, which must be a name. */
  Token name(String what) {
    if (!isName(position)) {
      throw expected(what);
    }
    return tokens.get(position++);
  }

  static boolean isQuoted(Token name) {
    return QUOTED.matcher(name.getText()).matches();
  }

  static String text(Token name) {
    String text = name.getText();
    String quote = text.substring(0, 1);
    return isQuoted(name)
        ? text.substring(1, text.length() - 1).replace(quote + quote, quote)
        : text;
  }

  /** The token after the bracket that closes this one, or the end. */
  int afterGroup(int opening) {
    int index = opening;
    int depth = 0;
    do {
      depth += nesting(index++);
    } while (depth > 0 && index < tokens.size());
    return index;
  }

  /** 1 for a bracket that opens, and -1 for one that closes. */
  int nesting(int index) {
    return switch (word(index)) {
      case "(", "[" -> 1;
      case ")", "]" -> -1;
      default -> 0;
    };
  }

  /**
   * As Spark's parser would refuse it, so that a parser around this one may read the text itself.
   */
  RuntimeException expected(String what) {
    boolean atEnd = position >= tokens.size();
    Token token = tokens.get(Math.min(position, tokens.size() - 1));
    return Errors.unchecked(
        ParseErrors.at(
            sql,
            token.getLine(),
            token.getCharPositionInLine() + (atEnd ? token.getText().length() : 0),
            "PARSE_SYNTAX_ERROR",
            Map.of(
                "error",
                atEnd ? "end of input" : "'" + token.getText() + "'",
                "hint",
                ": MATCH_RECOGNIZE expects " + what)));
  }

  /** For a mistake in these tokens, the last included. */
  RuntimeException refusal(Token first, Token last, String message) {
    Origin place = ParserUtils.positionAndText(first, last, sql, Option.empty(), Option.empty());
    return Errors.analysis(Condition.INVALID_QUERY, message, place);
  }

  Token previous() {
    return tokens.get(position - 1);
  }
}
