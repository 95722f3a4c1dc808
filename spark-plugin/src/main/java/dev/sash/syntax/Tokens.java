package dev.sash.syntax;

import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * The tokens of Spark's lexer, which knows strings, quoted names and comments. Tell them by their
 * text: their numbers differ between versions of Spark.
 */
public final class Tokens {
  private Tokens() {}

  /** Without white space and comments. */
  public static List<Token> of(String sql) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
    lexer.removeErrorListeners();
    return lexer.getAllTokens().stream()
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
        .map(Token.class::cast)
        .toList();
  }

  /** The text in capitals. */
  public static String word(Token token) {
    return token.getText().toUpperCase(Locale.ROOT);
  }
}
