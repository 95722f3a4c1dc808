package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.shim.Parse;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Spark 3.5 binds parameters after parsing. */
public abstract class StatementParser extends SparkSqlParser {
  protected final ParserInterface next;

  protected StatementParser(ParserInterface next) {
    this.next = next;
  }

  protected abstract LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext);

  @Override
  public final LogicalPlan parsePlan(String sql) {
    return parseStatement(sql, next::parsePlan);
  }
}
