package dev.sash.catalyst.node;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** A statement, written in Java, that runs on the driver and returns no rows. */
public abstract class JavaCommand extends JavaLogicalPlan implements RunnableCommand {

  /** Pass every argument of the one public constructor, in order. */
  protected JavaCommand(Object... elements) {
    super(elements);
  }

  protected abstract void execute(SparkSession session);

  @Override
  public final Seq<Row> run(SparkSession session) {
    return CurrentOrigin.withOrigin(
        origin(),
        () -> {
          execute(session);
          return Scala.<Row>seqOf();
        });
  }

  @Override
  public final Seq<Attribute> output() {
    return Scala.seqOf();
  }

  @Override
  public final Seq<Enumeration.Value> nodePatterns() {
    return Scala.seqOf(TreePattern.COMMAND());
  }

  /** Only the trait's initialiser calls this, and it does not run for a Java class. */
  @Override
  public final void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}
}
