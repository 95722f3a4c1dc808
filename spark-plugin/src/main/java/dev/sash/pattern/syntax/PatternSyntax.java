package dev.sash.pattern.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.Parse;
import dev.sash.syntax.Marks;
import dev.sash.syntax.Syntax;
import dev.sash.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Reads MATCH_RECOGNIZE in text that the next parser refuses. */
public final class PatternSyntax implements Syntax {
  private static final Marks MARKS = new Marks("pattern");
  private static final String KEYWORD = "MATCH_RECOGNIZE";

  @Override
  public boolean mayFollowQueryIn(String sql) {
    return sql.toUpperCase(Locale.ROOT).contains(KEYWORD);
  }

  @Override
  public <T extends TreeNode<T>> T parse(String text, Parse<T> next) throws ParseException {
    String sql = MARKS.erased(text);
    try {
      return next.run(sql);
    } catch (ParseException refusal) {
      // A variable of the script may stand for any part of the clause.
      String substituted = new VariableSubstitution().substitute(sql);
      List<Token> tokens = Tokens.of(substituted);
      TokenCursor cursor = new TokenCursor(substituted, tokens, 0);
      List<WrittenClause> clauses =
          IntStream.range(0, tokens.size())
              .filter(index -> startsClause(cursor, index))
              .mapToObj(index -> new WrittenClause(new TokenCursor(substituted, tokens, index)))
              .toList();
      if (clauses.isEmpty()) {
        throw refusal;
      }
      Marks.Draft draft = MARKS.on(substituted);
      for (int number = 0; number < clauses.size(); number++) {
        new ClauseMarks(cursor, draft).mark(clauses.get(number), number);
      }
      return draft.parse(next, node -> unmarked(node, clauses));
    }
  }

  private static boolean startsClause(TokenCursor cursor, int index) {
    return cursor.word(index).equals(KEYWORD)
        && cursor.word(index + 1).equals("(")
        && !cursor.word(index - 1).matches("AS|\\.")
        && !listsNames(cursor, index + 1);
  }

  /** Such a group has the columns of an alias or a common table. */
  private static boolean listsNames(TokenCursor cursor, int opening) {
    int next = opening;
    while (cursor.isName(next + 1) && cursor.word(next + 2).equals(",")) {
      next += 2;
    }
    return cursor.isName(next + 1) && cursor.word(next + 2).equals(")");
  }

  private static TreeNode<?> unmarked(TreeNode<?> node, List<WrittenClause> clauses) {
    if (node instanceof Project project
        && project.projectList().size() == 1
        && project.projectList().head() instanceof UnresolvedAlias item
        && item.child() instanceof UnresolvedFunction marker
        && marker.nameParts().head().equals(ClauseMarks.MARKER)) {
      List<Expression> arguments = Scala.list(marker.arguments());
      WrittenClause clause = clauses.get((Integer) ((Literal) arguments.get(0)).value());
      return CurrentOrigin.withOrigin(
          marker.origin(),
          () ->
              new ParsedClause(clause, arguments.subList(1, arguments.size()))
                  .over(project.child()));
    }
    return node;
  }
}
