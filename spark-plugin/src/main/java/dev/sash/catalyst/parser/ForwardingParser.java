package dev.sash.catalyst.parser;

import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.major.StatementParser;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.Seq;

/**
 * Passes everything to the next parser in the session's chain. Make one with {@link
 * ParserSubclasses#create}, which adds all the methods that are not written here.
 */
public abstract class ForwardingParser extends StatementParser {
  /** The names of the parser's methods that are written here. */
  static final Set<String> WRITTEN =
      Set.of(
          "parsePlan",
          "parsePlanWithParameters",
          "parseQuery",
          "parseExpression",
          "parseMultipartIdentifier");

  /** Where the Dataset API and Spark Connect turn {@code call_function} into an expression. */
  private static final Pattern FUNCTION_NAME_READERS =
      Pattern.compile(
          ".*(ColumnNodeToExpressionConverter\\..*|functions\\$\\.call_function|"
              + "SparkConnectPlanner\\..*transform(Call|Unresolved)Function.*)");

  /** Other extensions' parsers may stand between the caller and this one. */
  private static final int NEAR_FRAMES = 16;

  protected ForwardingParser(ParserInterface next) {
    super(next);
  }

  protected static <T> T unchecked(Parse<T> parse, String sql) {
    try {
      return parse.run(sql);
    } catch (ParseException failure) {
      throw Errors.unchecked(failure);
    }
  }

  /** Whether the name that is being parsed is a function's. Tables' names come the same way. */
  protected static boolean isAskedForFunctionName() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(NEAR_FRAMES)
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                    .anyMatch(FUNCTION_NAME_READERS.asMatchPredicate()));
  }

  @Override
  public LogicalPlan parseQuery(String sql) {
    return unchecked(next::parseQuery, sql);
  }

  @Override
  public Expression parseExpression(String sql) {
    return unchecked(next::parseExpression, sql);
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) {
    return unchecked(next::parseMultipartIdentifier, sql);
  }
}
