package dev.sash.syntax;

import dev.sash.catalyst.shim.Parse;
import java.util.List;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** What a feature adds to Spark's SQL. Text that Spark accepts must reach it unchanged. */
public interface Syntax {
  /** Parses a query or an expression. {@code next} knows Spark's syntax, and that added earlier. */
  <T extends TreeNode<T>> T parse(String sql, Parse<T> next) throws ParseException;

  default LogicalPlan parseStatement(String sql, Parse<LogicalPlan> next) throws ParseException {
    return parse(sql, next);
  }

  /** Whether the text may hold a clause of this syntax, before which a query could end. */
  default boolean mayFollowQueryIn(String sql) {
    return false;
  }

  /** The name for Spark to look up, for a function that the Dataset API calls by name. */
  default List<String> functionName(List<String> name) {
    return name;
  }
}
