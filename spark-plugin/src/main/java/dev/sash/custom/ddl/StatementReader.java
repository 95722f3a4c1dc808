package dev.sash.custom.ddl;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.ParserUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.catalyst.trees.Origin;
import scala.Option;

/**
 * A cursor over the tokens of Spark's lexer. It knows them by their text, because their numbers
 * differ between versions of Spark.
 */
final class StatementReader {
  private static final int QUOTED_IN_ERRORS = 30;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}_]+");

  private final String sql;
  private final SqlBaseLexer lexer;

  /** Read as they are needed: most statements are Spark's, which their first word shows. */
  private final List<Token> tokens = new ArrayList<>();

  private int position;

  StatementReader(String sql) {
    this.sql = sql;
    this.lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
    lexer.removeErrorListeners();
  }

  /** Consumes the keywords or symbols if all of them come next, and nothing if not. */
  boolean take(String... texts) {
    for (int index = 0; index < texts.length; index++) {
      if (!token(position + index).getText().equalsIgnoreCase(texts[index])) {
        return false;
      }
    }
    position += texts.length;
    return true;
  }

  String identifier() {
    String text = token(position).getText();
    boolean quoted = text.startsWith("`");
    String identifier = quoted ? unquoted(text) : text;
    if (quoted ? identifier.isBlank() : !WORD.matcher(text).matches()) {
      throw expected("a function name");
    }
    position++;
    return identifier;
  }

  String string(String what) {
    String text = token(position).getText();
    if (!text.startsWith("'") && !text.startsWith("\"")) {
      throw expected(what + " in quotes");
    }
    String content = unquoted(text);
    position++;
    return content;
  }

  /** The text up to the parenthesis that closes the one just taken. */
  String untilClosingParenthesis() {
    int start = token(position - 1).getStopIndex() + 1;
    for (int depth = 1; depth > 0; ) {
      if (take("(")) {
        depth++;
      } else if (take(")")) {
        depth--;
      } else if (atEnd()) {
        throw expected("')'");
      } else {
        position++;
      }
    }
    return text(start, token(position - 1).getStartIndex());
  }

  void end() {
    while (token(position).getText().equals(";")) {
      position++;
    }
    if (!atEnd()) {
      throw expected("the end of the statement");
    }
  }

  /** The place of all that has been consumed. */
  Origin consumed() {
    return origin(token(0), token(position - 1));
  }

  RuntimeException expected(String what) {
    Token token = token(position);
    String rest = text(token.getStartIndex(), lexer.getInputStream().size());
    String found = atEnd() ? "the end" : "'" + StringUtils.abbreviate(rest, QUOTED_IN_ERRORS) + "'";
    return Errors.analysis(
        Condition.SYNTAX,
        "Syntax error in line %d of the WINDOW FUNCTION statement: expected %s, but found %s."
            .formatted(token.getLine(), what, found),
        atEnd() ? consumed() : origin(token, token));
  }

  private boolean atEnd() {
    return token(position).getType() == Token.EOF;
  }

  /** A quote that is never closed is a token of its own. Inside quotes, it is written twice. */
  private String unquoted(String text) {
    String quote = text.substring(0, 1);
    if (text.length() == 1) {
      throw expected("a closing " + quote);
    }
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  /** The lexer counts code points. */
  private String text(int start, int end) {
    return start >= end ? "" : lexer.getInputStream().getText(Interval.of(start, end - 1));
  }

  private Origin origin(Token first, Token last) {
    return ParserUtils.positionAndText(first, last, sql, Option.empty(), Option.empty());
  }

  /** A hint means nothing here. A comment that is never closed stays, and so shows in the error. */
  private Token token(int index) {
    boolean inHint = false;
    while (tokens.size() <= index) {
      Token next = lexer.nextToken();
      if (next.getType() == Token.EOF || lexer.has_unclosed_bracketed_comment) {
        tokens.add(next);
      } else if (inHint || next.getText().equals("/*+")) {
        inHint = !next.getText().equals("*/");
      } else if (next.getChannel() == Token.DEFAULT_CHANNEL) {
        tokens.add(next);
      }
    }
    return tokens.get(index);
  }
}
