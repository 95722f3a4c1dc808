package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.custom.analysis.WindowCall;
import dev.sash.custom.codec.Definition;
import java.util.Optional;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SessionState;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;

/** A function's entry in a database of Spark's session catalog, which may be a Hive metastore. */
final class CatalogPlace implements Place {
  private final SessionCatalog catalog;
  private final FunctionRegistry registry;
  private final FunctionIdentifier identifier;

  private record Builder(String name, Definition definition)
      implements Function1<Seq<Expression>, Expression> {
    @Override
    public Expression apply(Seq<Expression> arguments) {
      return new WindowCall(name, definition, arguments);
    }
  }

  CatalogPlace(SessionState session, String database, String name) {
    this.catalog = session.catalog();
    this.registry = session.functionRegistry();
    this.identifier =
        catalog.qualifyIdentifier(new FunctionIdentifier(name, Option.apply(database)));
  }

  /**
   * Copies the entry into the session's registry, where Spark looks before it tries to load a
   * catalog function as a UDF. Doing so for each query shows other sessions' changes.
   *
   * @return whether there is a function of any kind
   */
  boolean load() {
    Option<Function1<Seq<Expression>, Expression>> known =
        registry.lookupFunctionBuilder(identifier);
    if (known.isDefined() && !(known.get() instanceof Builder)) {
      return true;
    }
    Optional<String> className = className();
    Optional<String> stored = className.filter(Definition::isStored);
    if (stored.isEmpty()) {
      if (known.isDefined()) {
        registry.dropFunction(identifier);
      }
      return className.isPresent();
    }
    Definition definition = Definition.fromStored(stored.get());
    String name = identifier.funcName();
    registry.registerFunction(
        identifier,
        definition.describe(identifier.database().get(), name, name),
        new Builder(name, definition));
    return true;
  }

  @Override
  public boolean holdsWindowFunction() {
    return className().filter(Definition::isStored).isPresent();
  }

  @Override
  public boolean holdsOtherFunction() {
    return className().filter(className -> !Definition.isStored(className)).isPresent();
  }

  @Override
  public void put(Definition definition) {
    CatalogFunction entry = new CatalogFunction(identifier, definition.stored(), Scala.seqOf());
    // Spark would take a copy left in the registry for the entry itself.
    registry.dropFunction(identifier);
    if (holdsWindowFunction()) {
      catalog.alterFunction(entry);
    } else {
      catalog.createFunction(entry, false);
    }
    load();
  }

  @Override
  public void remove() {
    catalog.dropFunction(identifier, false);
  }

  private Optional<String> className() {
    return catalog.isPersistentFunction(identifier)
        ? Optional.of(catalog.getFunctionMetadata(identifier).className())
        : Optional.empty();
  }
}
