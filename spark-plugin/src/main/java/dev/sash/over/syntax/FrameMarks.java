package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.over.frame.Exclusion;
import dev.sash.over.frame.ExtendedFrameType;
import dev.sash.over.frame.ExtendedFrameType.Unit;
import dev.sash.syntax.Insertions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/**
 * Takes GROUPS and EXCLUDE through a parser that knows neither. Their words are put in comments,
 * and the window gets a last key whose name says what they were.
 *
 * <p>Text is only inserted, so it can be taken out again after Spark has substituted variables and
 * parameters. No table has such a column, so a mark that is not read back fails the query: it can
 * never leave a plain frame behind.
 */
final class FrameMarks {
  private static final String PREFIX = "sash:frame ";
  private static final String HIDE = "/*sash:";
  private static final String SHOW = ":sash*/";
  private static final Pattern INSERTED =
      Pattern.compile("(,|PARTITION BY )`sash:frame \\w+ \\w+` (ROWS|RANGE)|/\\*sash:|:sash\\*/");

  private FrameMarks() {}

  static boolean areIn(String text) {
    return text.contains(PREFIX);
  }

  static String marked(String sql, List<FrameClause> clauses) {
    return edited(
        sql,
        clauses,
        (clause, word) -> {
          String hidden = HIDE + word.getText() + SHOW;
          ExtendedFrameType type = clause.type();
          return word.equals(clause.words().get(0))
              ? "%s`%s%s %s` %s%s"
                  .formatted(
                      clause.isAlone() ? "PARTITION BY " : ",",
                      PREFIX,
                      type.unit(),
                      type.exclusion(),
                      type.unit().checkedAs().sql(),
                      hidden)
              : hidden;
        });
  }

  /** With plain frames, and all else in its place: for finding a syntax error. */
  static String blanked(String sql, List<FrameClause> clauses) {
    return edited(
        sql,
        clauses,
        (clause, word) ->
            StringUtils.rightPad(
                word.equals(clause.words().get(0)) ? clause.type().unit().checkedAs().sql() : "",
                word.getText().length()));
  }

  private static String edited(
      String sql, List<FrameClause> clauses, BiFunction<FrameClause, Token, String> replacement) {
    Map<Token, String> edits = new TreeMap<>(Comparator.comparingInt(Token::getStartIndex));
    clauses.forEach(
        clause -> clause.words().forEach(word -> edits.put(word, replacement.apply(clause, word))));
    // The lexer counts code points.
    int[] characters = sql.codePoints().toArray();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Token, String> edit : edits.entrySet()) {
      text.append(new String(characters, copied, edit.getKey().getStartIndex() - copied));
      text.append(edit.getValue());
      copied = edit.getKey().getStopIndex() + 1;
    }
    return text.append(new String(characters, copied, characters.length - copied)).toString();
  }

  /** The tree as if the parser had read the user's own text. A view stores a part of that text. */
  static <T extends TreeNode<T>> T read(T tree) {
    return Insertions.undo(
        INSERTED,
        tree,
        node -> node instanceof WindowSpecDefinition window ? unmarked(window) : node);
  }

  private static WindowSpecDefinition unmarked(WindowSpecDefinition window) {
    List<Expression> keys = Scala.list(window.partitionSpec());
    List<SortOrder> order = Scala.list(window.orderSpec());
    if (!(window.frameSpecification() instanceof SpecifiedWindowFrame frame)
        || (keys.isEmpty() && order.isEmpty())) {
      return window;
    }
    Expression last =
        order.isEmpty() ? keys.get(keys.size() - 1) : order.get(order.size() - 1).child();
    if (!(last instanceof UnresolvedAttribute mark) || !areIn(mark.nameParts().head())) {
      return window;
    }
    String[] words = mark.nameParts().head().split(" ", -1);
    ExtendedFrameType type =
        new ExtendedFrameType(Unit.valueOf(words[1]), Exclusion.valueOf(words[2]));
    return new WindowSpecDefinition(
        Scala.seq(order.isEmpty() ? keys.subList(0, keys.size() - 1) : keys),
        Scala.seq(order.isEmpty() ? order : order.subList(0, order.size() - 1)),
        new UnresolvedFrame(type, frame.lower(), frame.upper()));
  }
}
