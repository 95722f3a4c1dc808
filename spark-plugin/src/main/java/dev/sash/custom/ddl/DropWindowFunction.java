package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.node.JavaCommand;
import org.apache.spark.sql.SparkSession;
import scala.collection.immutable.Seq;

/** DROP WINDOW FUNCTION. */
public final class DropWindowFunction extends JavaCommand {

  private final Scope scope;
  private final Seq<String> name;
  private final boolean ifExists;

  public DropWindowFunction(Scope scope, Seq<String> name, boolean ifExists) {
    super(scope, name, ifExists);
    this.scope = scope;
    this.name = name;
    this.ifExists = ifExists;
  }

  @Override
  protected void execute(SparkSession session) {
    Place place = new WindowFunctionCatalog(session).place(scope, Scala.list(name));
    if (place.holdsWindowFunction()) {
      place.remove();
    } else if (!ifExists) {
      String cure =
          place.holdsOtherFunction()
              ? "The function of that name is of another kind: use DROP FUNCTION."
              : "Drop one with the TEMPORARY or TEMPORARY SYSTEM that created it, or use IF EXISTS.";
      throw Errors.analysis(
          Condition.unknownFunction(name.mkString(".")),
          "There is no %s window function `%s`. %s"
              .formatted(scope.label(), name.mkString("."), cure));
    }
  }
}
