package dev.sash.shell;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Cuts a SQL file into statements with Spark's lexer, which knows its quotes and comments. */
final class Script {
  /** A statement without the comments before it, and the line on which it starts. */
  record Statement(String comments, String sql, int line) {}

  private Script() {}

  static List<Statement> split(String text) {
    SqlBaseLexer lexer = lexer(text);
    List<Statement> statements = new ArrayList<>();
    StringBuilder comments = new StringBuilder();
    StringBuilder sql = new StringBuilder();
    int line = 0;
    while (true) {
      Token token = lexer.nextToken();
      boolean last = token.getType() == Token.EOF;
      if (last || (token.getText().equals(";") && !isOpenBlock(sql.toString()))) {
        if (!sql.isEmpty()) {
          statements.add(new Statement(comments.toString().strip(), sql.toString().strip(), line));
        }
        if (last) {
          return statements;
        }
        comments.setLength(0);
        sql.setLength(0);
      } else if (sql.isEmpty() && token.getChannel() == Token.HIDDEN_CHANNEL) {
        comments.append(token.getText());
      } else {
        line = sql.isEmpty() ? token.getLine() : line;
        sql.append(token.getText());
      }
    }
  }

  /**
   * Whether the text starts a BEGIN ... END block and stops short of its end. Both words are also
   * common names of columns, so only the parser can tell.
   */
  private static boolean isOpenBlock(String sql) {
    // Spark substitutes variables before it parses.
    CommonTokenStream tokens = new CommonTokenStream(lexer(sql.replaceAll("\\$\\{[^}]*}", "x")));
    if (!tokens.LT(1).getText().equalsIgnoreCase("BEGIN") && !tokens.LT(2).getText().equals(":")) {
      return false;
    }
    List<Token> unexpected = new ArrayList<>();
    SqlBaseParser parser = new SqlBaseParser(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(
        new BaseErrorListener() {
          @Override
          public void syntaxError(
              Recognizer<?, ?> recognizer,
              Object token,
              int line,
              int column,
              String message,
              RecognitionException failure) {
            unexpected.add((Token) token);
          }
        });
    parser.compoundOrSingleStatement();
    return !unexpected.isEmpty() && unexpected.get(0).getType() == Token.EOF;
  }

  private static SqlBaseLexer lexer(String text) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    lexer.removeErrorListeners();
    return lexer;
  }
}
