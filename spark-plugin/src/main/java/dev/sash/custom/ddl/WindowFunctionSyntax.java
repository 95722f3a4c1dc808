package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.Parse;
import dev.sash.catalyst.shim.major.LogicalNodes;
import dev.sash.syntax.FunctionNames;
import dev.sash.syntax.Syntax;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NoopCommand;
import org.apache.spark.sql.catalyst.plans.logical.RefreshFunction;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.collection.immutable.Seq;

/**
 * Parses the two statements, leaves all other text to the next parser, and links the function names
 * in what that returns.
 *
 * <p>Linking cannot wait for the analyser: Spark refuses a function that it does not know before
 * any rule of an extension is sure to run.
 */
public final class WindowFunctionSyntax implements Syntax {
  private final WindowFunctionCatalog catalog;

  public WindowFunctionSyntax(SparkSession session) {
    this.catalog = new WindowFunctionCatalog(session);
  }

  @Override
  public <T extends TreeNode<T>> T parse(String sql, Parse<T> next) throws ParseException {
    return FunctionNames.replace(next.run(sql), catalog::link);
  }

  @Override
  public LogicalPlan parseStatement(String sql, Parse<LogicalPlan> next) throws ParseException {
    Optional<LogicalPlan> own = Statements.parse(sql);
    return own.isPresent() ? own.get() : refreshed(linked(next.run(sql)));
  }

  @Override
  public List<String> functionName(List<String> name) {
    return catalog.link(name);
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
}
