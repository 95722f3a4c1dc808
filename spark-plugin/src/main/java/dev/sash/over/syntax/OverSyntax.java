package dev.sash.over.syntax;

import dev.sash.catalyst.shim.Parse;
import dev.sash.syntax.Syntax;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** Reads GROUPS and EXCLUDE in text that the next parser refuses, and finds calls of a series. */
public final class OverSyntax implements Syntax {
  private final YieldingNames names;

  public OverSyntax(SparkSession session) {
    this.names = new YieldingNames(session);
  }

  @Override
  public List<String> functionName(List<String> name) {
    return names.resolve(name);
  }

  @Override
  public <T extends TreeNode<T>> T parse(String sql, Parse<T> byNext) throws ParseException {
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
      String sql, Parse<T> byNext, ParseException refusal) throws ParseException {
    List<FrameClause> clauses = FrameClause.in(sql);
    if (clauses.isEmpty()) {
      throw refusal;
    }
    try {
      // Marks would move an error from its place.
      byNext.run(FrameMarks.blanked(sql, clauses));
    } catch (ParseException mistake) {
      throw mistake.withCommand(sql);
    }
    return FrameMarks.read(byNext.run(FrameMarks.marked(sql, clauses)));
  }
}
