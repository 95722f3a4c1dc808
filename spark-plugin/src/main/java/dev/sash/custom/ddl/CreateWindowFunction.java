package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.node.JavaCommand;
import dev.sash.custom.codec.Definition;
import dev.sash.custom.codec.FunctionClass;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import scala.collection.immutable.Seq;

/** CREATE WINDOW FUNCTION. */
public final class CreateWindowFunction extends JavaCommand {

  private final Scope scope;
  private final Seq<String> name;
  private final Definition definition;
  private final Seq<FunctionResource> resources;
  private final boolean replace;
  private final boolean ifNotExists;

  public CreateWindowFunction(
      Scope scope,
      Seq<String> name,
      Definition definition,
      Seq<FunctionResource> resources,
      boolean replace,
      boolean ifNotExists) {
    super(scope, name, definition, resources, replace, ifNotExists);
    this.scope = scope;
    this.name = name;
    this.definition = definition;
    this.resources = resources;
    this.replace = replace;
    this.ifNotExists = ifNotExists;
  }

  @Override
  protected void execute(SparkSession session) {
    Place place = new WindowFunctionCatalog(session).place(scope, Scala.list(name));
    boolean exists = place.holdsWindowFunction();
    if (exists || place.holdsOtherFunction()) {
      if (ifNotExists) {
        return;
      }
      String cure =
          exists
              ? "Use OR REPLACE or IF NOT EXISTS."
              : "It is not a window function: drop it, or choose another name.";
      if (!exists || !replace) {
        throw Errors.analysis(
            Condition.functionExists(name.mkString(".")),
            "The %s function `%s` already exists. %s"
                .formatted(scope.label(), name.mkString("."), cure));
      }
    }
    Resources.load(session, resources);
    // A class that cannot work is refused now, while any function that it replaces is still there.
    FunctionClass.load(name.last(), definition);
    place.put(definition, resources);
  }
}
