package dev.sash.custom.ddl;

import dev.sash.catalyst.Errors;
import org.apache.commons.lang3.StringUtils;

/** A cursor over SQL text that steps past spacing and comments as Spark's lexer does. */
final class Tokens {
  private static final int QUOTED_IN_ERRORS = 30;

  private final String text;
  private int position;

  Tokens(String text) {
    this.text = text;
  }

  /** Consumes the keywords if all of them come next, and nothing if not. */
  boolean take(String... keywords) {
    int start = position;
    for (String keyword : keywords) {
      if (!word().equalsIgnoreCase(keyword)) {
        position = start;
        return false;
      }
    }
    return true;
  }

  boolean take(char symbol) {
    boolean found = isAt(symbol);
    if (found) {
      position++;
    }
    return found;
  }

  String identifier() {
    skipBlanks();
    int start = position;
    String identifier = isAt('`') ? quoted() : word();
    if (identifier.isBlank()) {
      position = start;
      throw expected("a function name");
    }
    return identifier;
  }

  String string(String what) {
    if (!isAt('\'') && !isAt('"')) {
      throw expected(what + " in quotes");
    }
    return quoted();
  }

  /** The text up to the parenthesis that closes the one just taken. */
  String untilClosingParenthesis() {
    int start = position;
    int depth = 1;
    while (depth > 0) {
      if (take('(')) {
        depth++;
      } else if (take(')')) {
        depth--;
      } else if (position == text.length()) {
        throw expected("')'");
      } else if (isAt('`') || isAt('\'') || isAt('"')) {
        quoted();
      } else {
        position++;
      }
    }
    return text.substring(start, position - 1);
  }

  void end() {
    while (isAt(';')) {
      position++;
    }
    if (position < text.length()) {
      throw expected("the end of the statement");
    }
  }

  RuntimeException expected(String what) {
    skipBlanks();
    String found =
        position == text.length()
            ? "the end"
            : "'" + StringUtils.abbreviate(text.substring(position), QUOTED_IN_ERRORS) + "'";
    int line = 1 + StringUtils.countMatches(text.substring(0, position), '\n');
    return Errors.analysis(
        "Syntax error in line %d of the WINDOW FUNCTION statement: expected %s, but found %s."
            .formatted(line, what, found));
  }

  private boolean isAt(char symbol) {
    skipBlanks();
    return position < text.length() && text.charAt(position) == symbol;
  }

  private String word() {
    skipBlanks();
    int start = position;
    while (position < text.length()
        && (Character.isLetterOrDigit(text.charAt(position)) || text.charAt(position) == '_')) {
      position++;
    }
    return text.substring(start, position);
  }

  /** Inside quotes, the quote is written twice. */
  private String quoted() {
    String quote = text.substring(position, position + 1);
    int close = text.indexOf(quote, position + 1);
    while (close >= 0 && text.startsWith(quote, close + 1)) {
      close = text.indexOf(quote, close + 2);
    }
    if (close < 0) {
      throw expected("a closing " + quote);
    }
    String content = text.substring(position + 1, close).replace(quote + quote, quote);
    position = close + 1;
    return content;
  }

  private void skipBlanks() {
    for (int end = endOfBlank(); end > position; end = endOfBlank()) {
      position = end;
    }
  }

  private int endOfBlank() {
    if (text.startsWith("--", position)) {
      int end = position;
      while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
        end += text.startsWith("\\\n", end) ? 2 : 1;
      }
      return end;
    }
    if (text.startsWith("/*", position)) {
      return endOfBlockComment();
    }
    boolean blank =
        position < text.length()
            && (Character.isWhitespace(text.charAt(position))
                || Character.isSpaceChar(text.charAt(position)));
    return blank ? position + 1 : position;
  }

  /** Block comments nest. One that is never closed is not blank, and so shows in the error. */
  private int endOfBlockComment() {
    int depth = 0;
    int end = position;
    do {
      if (end >= text.length()) {
        return position;
      }
      int change = text.startsWith("/*", end) ? 1 : text.startsWith("*/", end) ? -1 : 0;
      depth += change;
      end += change == 0 ? 1 : 2;
    } while (depth > 0);
    return end;
  }
}
