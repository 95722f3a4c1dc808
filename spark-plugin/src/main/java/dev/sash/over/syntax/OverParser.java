package dev.sash.over.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.parser.ForwardingParser;
import dev.sash.catalyst.parser.Parse;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.collection.immutable.Seq;

/** Reads GROUPS and EXCLUDE in text that the next parser refuses, and finds calls of a series. */
public class OverParser extends ForwardingParser {
  private final YieldingNames names;

  public OverParser(SparkSession session, ParserInterface next) {
    super(next);
    this.names = new YieldingNames(session);
  }

  @Override
  protected LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext) {
    return parse(sql, byNext);
  }

  @Override
  public LogicalPlan parseQuery(String sql) {
    return parse(sql, next::parseQuery);
  }

  @Override
  public Expression parseExpression(String sql) {
    return parse(sql, next::parseExpression);
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) {
    Seq<String> name = super.parseMultipartIdentifier(sql);
    return YieldingNames.mayBeIn(sql) && isAskedForFunctionName()
        ? Scala.seq(names.resolve(Scala.list(name)))
        : name;
  }

  private <T extends TreeNode<T>> T parse(String sql, Parse<T> byNext) {
    T tree;
    try {
      tree = byNext.run(sql);
      // A view whose name IDENTIFIER gave has stored its text with the marks.
      tree = FrameMarks.areIn(sql) ? FrameMarks.read(tree) : tree;
    } catch (ParseException refusal) {
      tree = withFrames(sql, byNext, refusal);
    }
    return YieldingNames.mayBeIn(sql) ? names.defer(tree) : tree;
  }

  private static <T extends TreeNode<T>> T withFrames(
      String sql, Parse<T> byNext, ParseException refusal) {
    List<FrameClause> clauses = FrameClause.in(sql);
    if (clauses.isEmpty()) {
      throw Errors.unchecked(refusal);
    }
    try {
      // Marks would move an error from its place.
      byNext.run(FrameMarks.blanked(sql, clauses));
    } catch (ParseException mistake) {
      throw Errors.unchecked(mistake.withCommand(sql));
    }
    return FrameMarks.read(unchecked(byNext, FrameMarks.marked(sql, clauses)));
  }
}
