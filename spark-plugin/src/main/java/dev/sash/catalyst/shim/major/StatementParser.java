package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.shim.Parse;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Leads every way to parse a statement to one method. */
public abstract class StatementParser extends SparkSqlParser {
  protected final ParserInterface next;

  protected StatementParser(ParserInterface next) {
    this.next = next;
  }

  /** Parses a statement. {@code byNext} asks the next parser, with the statement's parameters. */
  protected abstract LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext);

  @Override
  public final LogicalPlan parsePlan(String sql) {
    return parseStatement(sql, next::parsePlan);
  }

  /** Spark 4.0 has neither this method nor its parameter's class, and never links them. */
  @Override
  public final LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters) {
    return parseStatement(sql, text -> next.parsePlanWithParameters(text, parameters));
  }
}
