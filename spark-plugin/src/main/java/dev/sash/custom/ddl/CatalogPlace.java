package dev.sash.custom.ddl;

import dev.sash.custom.analysis.WindowCall;
import dev.sash.custom.codec.Definition;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Seq;

/** A function's entry in a database of Spark's session catalog, which may be a Hive metastore. */
final class CatalogPlace implements Place {
  private final SparkSession session;
  private final SessionCatalog catalog;
  private final FunctionRegistry registry;
  private final FunctionIdentifier identifier;

  private record Builder(String name, Definition definition, Seq<FunctionResource> resources)
      implements Function1<Seq<Expression>, Expression> {
    @Override
    public Expression apply(Seq<Expression> arguments) {
      return new WindowCall(name, definition, arguments);
    }
  }

  CatalogPlace(SparkSession session, String database, String name) {
    this.session = session;
    this.catalog = session.sessionState().catalog();
    this.registry = session.sessionState().functionRegistry();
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
    Optional<CatalogFunction> entry = entry();
    CatalogFunction stored =
        entry.filter(each -> Definition.isStored(each.className())).orElse(null);
    if (stored == null) {
      if (known.isDefined()) {
        registry.dropFunction(identifier);
      }
      return entry.isPresent();
    }
    Definition definition = Definition.fromStored(stored.className());
    if (!known.exists(builder -> ((Builder) builder).resources().equals(stored.resources()))) {
      Resources.load(session, stored.resources());
    }
    register(definition, stored.resources());
    return true;
  }

  private void register(Definition definition, Seq<FunctionResource> resources) {
    String name = identifier.funcName();
    registry.registerFunction(
        identifier,
        definition.describe(identifier.database().get(), name, name),
        new Builder(name, definition, resources));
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
  public void put(Definition definition, Seq<FunctionResource> resources) {
    CatalogFunction entry = new CatalogFunction(identifier, definition.stored(), resources);
    // Spark would take a copy left in the registry for the entry itself.
    registry.dropFunction(identifier);
    if (holdsWindowFunction()) {
      catalog.alterFunction(entry);
    } else {
      catalog.createFunction(entry, false);
    }
    register(definition, resources);
  }

  @Override
  public void remove() {
    catalog.dropFunction(identifier, false);
  }

  private Optional<String> className() {
    return entry().map(CatalogFunction::className);
  }

  private Optional<CatalogFunction> entry() {
    return catalog.isPersistentFunction(identifier)
        ? Optional.of(catalog.getFunctionMetadata(identifier))
        : Optional.empty();
  }
}
