package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.parser.ForwardingParser;
import dev.sash.catalyst.parser.FunctionNames;
import dev.sash.catalyst.parser.Parse;
import dev.sash.catalyst.shim.major.LogicalNodes;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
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
  private final WindowFunctionCatalog catalog;

  public WindowFunctionParser(SparkSession session, ParserInterface next) {
    super(next);
    this.catalog = new WindowFunctionCatalog(session);
  }

  @Override
  protected LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext) {
    return Statements.parse(sql).orElseGet(() -> refreshed(linked(unchecked(byNext, sql))));
  }

  /** A script is parsed at once, but its USE and SET PATH change what its later names mean. */
  private LogicalPlan linked(LogicalPlan plan) {
    return FunctionNames.replace(
        LogicalNodes.isScript(plan) ? FunctionNames.deferGroups(plan, catalog::mayBeStored) : plan,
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
    return isAskedForFunctionName() ? Scala.seq(catalog.link(Scala.list(name))) : name;
  }
}
