package dev.sash.custom.ddl;

import dev.sash.catalyst.ForwardingParser;
import dev.sash.catalyst.FunctionNames;
import dev.sash.catalyst.Scala;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.CompoundBody;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NoopCommand;
import org.apache.spark.sql.catalyst.plans.logical.RefreshFunction;
import scala.collection.immutable.Seq;

/**
 * Parses the two statements, leaves all other text to the next parser, and links the function names
 * in what that returns.
 *
 * <p>Linking cannot wait for the analyser: Spark refuses a function that it does not know before
 * any rule of an extension is sure to run.
 */
public class WindowFunctionParser extends ForwardingParser {
  /** Where the Dataset API and Spark Connect turn {@code call_function} into an expression. */
  private static final Pattern FUNCTION_NAME_READERS =
      Pattern.compile(
          ".*(ColumnNodeToExpressionConverter\\..*|SparkConnectPlanner\\..*transform(Call|Unresolved)Function.*)");

  /** Other extensions' parsers may stand between the caller and this one. */
  private static final int NEAR_FRAMES = 12;

  private final WindowFunctionCatalog catalog;

  public WindowFunctionParser(SparkSession session, ParserInterface next) {
    super(next);
    this.catalog = new WindowFunctionCatalog(session);
  }

  @Override
  protected LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext) {
    return Statements.parse(sql).orElseGet(() -> refreshed(linked(unchecked(byNext))));
  }

  /** A script is parsed at once, but its USE and SET PATH change what its later names mean. */
  private LogicalPlan linked(LogicalPlan plan) {
    return FunctionNames.replace(
        plan instanceof CompoundBody ? FunctionNames.deferGroups(plan, catalog::mayBeStored) : plan,
        catalog::link);
  }

  /** Each query reads a catalog function again, and Spark would try to load it as a UDF. */
  private LogicalPlan refreshed(LogicalPlan plan) {
    if (plan instanceof RefreshFunction refresh
        // The child's class depends on the version of Spark.
        && (refresh.child() instanceof UnresolvedFunctionName
            || refresh.child() instanceof UnresolvedIdentifier)) {
      @SuppressWarnings("unchecked") // Both have the name first.
      Seq<String> name = (Seq<String>) refresh.child().productElement(0);
      if (catalog.isStored(Scala.list(name))) {
        return new NoopCommand("REFRESH FUNCTION", name);
      }
    }
    return plan;
  }

  @Override
  public LogicalPlan parseQuery(String sql) {
    return FunctionNames.replace(super.parseQuery(sql), catalog::link);
  }

  @Override
  public Expression parseExpression(String sql) {
    return FunctionNames.replace(super.parseExpression(sql), catalog::link);
  }

  /** Tables' names come this way too, and must not cost a call to the metastore. */
  @Override
  public Seq<String> parseMultipartIdentifier(String sql) {
    Seq<String> name = super.parseMultipartIdentifier(sql);
    boolean isFunction =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .limit(NEAR_FRAMES)
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .anyMatch(FUNCTION_NAME_READERS.asMatchPredicate()));
    return isFunction ? Scala.seq(catalog.link(Scala.list(name))) : name;
  }
}
