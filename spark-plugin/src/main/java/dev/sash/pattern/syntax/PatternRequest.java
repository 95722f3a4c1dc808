package dev.sash.pattern.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.call.BuiltInFunction;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Constants;
import dev.sash.catalyst.node.UnresolvedExpression;
import dev.sash.pattern.analysis.UnresolvedPattern;
import dev.sash.syntax.Tokens;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What {@code match_recognize} of Java and Python selects from a DataFrame. A plain call reaches
 * the server alike from every Spark and through Connect, and needs no view.
 */
public final class PatternRequest extends UnresolvedExpression {
  private static final String USAGE =
      "sash_match_recognize(clause) - Alone in a select list, the MATCH_RECOGNIZE of the input with this clause.";

  public static final BuiltInFunction FUNCTION =
      new BuiltInFunction(
          BuiltInFunction.describe(PatternRequest.class, "misc_funcs", USAGE),
          given -> {
            if (given.size() != 1
                || !Constants.isConstant(given.head())
                || !(Constants.fold(given.head()).value() instanceof UTF8String clause)) {
              throw Errors.analysis(
                  Condition.INVALID_ARGUMENT, "Give one constant string, as in " + USAGE);
            }
            return new PatternRequest(clause.toString());
          });

  private final String clause;

  public PatternRequest(String clause) {
    super(clause);
    this.clause = clause;
  }

  /** The clause must end where the text does, so that it can say nothing else. */
  private LogicalPlan over(LogicalPlan input, SparkSession session) {
    List<Token> words = Tokens.of(clause);
    boolean isWhole = !words.isEmpty() && Tokens.word(words.get(0)).equals("MATCH_RECOGNIZE");
    String sql = "SELECT * FROM input " + (isWhole ? clause : "MATCH_RECOGNIZE (" + clause + "\n)");
    TokenCursor cursor =
        new TokenCursor(sql, Tokens.of(sql), Tokens.of("SELECT * FROM input").size());
    cursor.position = new WrittenClause(cursor).whole.end();
    if (cursor.position < cursor.tokens.size()) {
      throw cursor.expected("nothing after its clause");
    }
    try {
      LogicalPlan parsed = session.sessionState().sqlParser().parseQuery(sql);
      return parsed
          .find(UnresolvedPattern.class::isInstance)
          .get()
          .withNewChildren(Scala.seqOf(input));
    } catch (ParseException mistake) {
      throw Errors.unchecked(mistake);
    }
  }

  /** Replaces the select list that holds a request. */
  public static final class Resolve extends Rule<LogicalPlan> {
    private final SparkSession session;

    public Resolve(SparkSession session) {
      this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.resolveOperatorsUp(Scala.rule(this::resolve));
    }

    private LogicalPlan resolve(LogicalPlan node) {
      if (node.resolved()
          || !node.expressions().exists(root -> root.exists(PatternRequest.class::isInstance))) {
        return node;
      } else if (node instanceof Project project
          && project.projectList().size() == 1
          && node.expressions().head().children().size() == 1
          && node.expressions().head().children().head() instanceof PatternRequest request) {
        return request.over(project.child(), session);
      }
      throw Errors.analysis("sash_match_recognize must stand alone in a select list.");
    }
  }
}
