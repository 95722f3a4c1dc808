package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.custom.analysis.WindowCall;
import dev.sash.custom.codec.Definition;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.collection.immutable.Seq;

/**
 * A temporary function's entry in the session's function registry, which Spark lists, describes and
 * clones with the session. The registry has one entry for a name, so the entry holds both temporary
 * scopes and whatever function they hide.
 */
final class SessionPlace implements Place {
  private final FunctionRegistry registry;
  private final Scope scope;
  private final String registeredName;
  private final String name;

  private record Other(ExpressionInfo info, Function1<Seq<Expression>, Expression> builder) {}

  private record Layers(
      String name, NavigableMap<Scope, Definition> definitions, Optional<Other> hidden)
      implements Function1<Seq<Expression>, Expression> {
    Definition visible() {
      return definitions.firstEntry().getValue();
    }

    @Override
    public Expression apply(Seq<Expression> arguments) {
      return new WindowCall(name, visible(), arguments);
    }
  }

  SessionPlace(FunctionRegistry registry, Scope scope, String registeredName, String name) {
    this.registry = registry;
    this.scope = scope;
    this.registeredName = registeredName;
    this.name = name;
  }

  @Override
  public boolean holdsWindowFunction() {
    return layers().definitions().containsKey(scope);
  }

  @Override
  public boolean holdsOtherFunction() {
    return scope != Scope.TEMPORARY_SYSTEM && layers().hidden().isPresent();
  }

  @Override
  public void put(Definition definition, Seq<FunctionResource> resources) {
    change(definitions -> definitions.put(scope, definition));
  }

  @Override
  public void remove() {
    change(definitions -> definitions.remove(scope));
  }

  private void change(Consumer<Map<Scope, Definition>> change) {
    Layers before = layers();
    Layers after = new Layers(name, new TreeMap<>(before.definitions()), before.hidden());
    change.accept(after.definitions());
    if (identifier().isEmpty()) {
      // Only the registry knows how this version of Spark identifies a temporary function.
      registry.createOrReplaceTempFunction(registeredName, after, "java_udf");
    }
    FunctionIdentifier identifier = identifier().orElseThrow();
    if (!after.definitions().isEmpty()) {
      registry.registerFunction(
          identifier, after.visible().describe(null, registeredName, name), after);
    } else {
      after
          .hidden()
          .ifPresentOrElse(
              other -> registry.registerFunction(identifier, other.info(), other.builder()),
              () -> registry.dropFunction(identifier));
    }
  }

  private Layers layers() {
    Optional<Other> entry =
        identifier()
            .map(
                identifier ->
                    new Other(
                        registry.lookupFunction(identifier).get(),
                        registry.lookupFunctionBuilder(identifier).get()));
    return entry.isPresent() && entry.get().builder() instanceof Layers layers
        ? layers
        : new Layers(name, new TreeMap<>(), entry);
  }

  /**
   * The entry that an unqualified call finds. Before Spark 4.2 it has no database. From 4.2 it is
   * in {@code system.builtin} or else in {@code system.session}.
   */
  private Optional<FunctionIdentifier> identifier() {
    return Scala.list(registry.listFunction()).stream()
        .filter(known -> known.funcName().equalsIgnoreCase(registeredName))
        .filter(known -> known.database().isEmpty() || known.catalog().contains("system"))
        .min(Comparator.comparing(known -> known.database().contains("session")));
  }
}
