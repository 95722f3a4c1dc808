package dev.sash.custom.ddl;

import dev.sash.syntax.FunctionNames;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Links a name that {@code spark.catalog} looks up, which no parser sees. Without this, {@code
 * listFunctions} would fail on a qualified temporary function that it has just listed.
 */
public final class LinkCatalogLookups extends Rule<LogicalPlan> {
  private final WindowFunctionCatalog catalog;

  public LinkCatalogLookups(SparkSession session) {
    this.catalog = new WindowFunctionCatalog(session);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof UnresolvedFunctionName
        ? FunctionNames.replace(plan, catalog::link)
        : plan;
  }
}
