package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.FunctionPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.internal.SessionState;
import scala.Option;
import scala.util.Try;

/** Maps the names in statements and queries to the places where user-defined windows are kept. */
final class WindowFunctionCatalog {
  private static final String SESSION_CATALOG = "spark_catalog";
  private static final List<String> BUILT_IN_PATH = List.of("system", "builtin");
  private static final List<String> SESSION_PATH = List.of("system", "session");
  private static final Set<String> BUILT_IN =
      Scala.list(FunctionRegistry.builtin().listFunction()).stream()
          .map(FunctionIdentifier::funcName)
          .collect(Collectors.toUnmodifiableSet());

  private final SparkSession session;

  private record Qualified(String database, String name) {
    /** Spark has no qualified temporary functions, so one is registered as a name with a dot. */
    String dotted() {
      return (database + "." + name).toLowerCase(Locale.ROOT);
    }
  }

  WindowFunctionCatalog(SparkSession session) {
    this.session = session;
  }

  Place place(Scope scope, List<String> name) {
    SessionState state = session.sessionState();
    if (scope == Scope.TEMPORARY_SYSTEM
        || (scope == Scope.TEMPORARY && name.size() == 1 && !isBuiltIn(name))) {
      return new SessionPlace(state.functionRegistry(), scope, name.get(0), name.get(0));
    }
    Qualified qualified =
        qualify(name, currentNamespace())
            .orElseThrow(
                () ->
                    Errors.analysis(
                        "A window function is named %s.database.name, which `%s` cannot be here."
                            .formatted(SESSION_CATALOG, String.join(".", name))));
    return scope == Scope.CATALOG
        ? new CatalogPlace(session, qualified.database(), qualified.name())
        : new SessionPlace(state.functionRegistry(), scope, qualified.dotted(), qualified.name());
  }

  /**
   * Readies the session for a function name in a query, and returns the name for Spark to resolve.
   * That differs only for a qualified temporary user-defined window.
   */
  List<String> link(List<String> name) {
    boolean hasPath = name.size() == 1 && FunctionPath.isUsed(session);
    if (!hasPath && isInSession(name)) {
      return name;
    }
    Optional<CatalogTable> view = viewBeingParsed();
    for (List<String> namespace :
        hasPath ? FunctionPath.of(session, view) : List.of(namespace(view))) {
      if (namespace.equals(BUILT_IN_PATH)
          ? isBuiltIn(name)
          : namespace.equals(SESSION_PATH) && isInSession(name)) {
        return name;
      }
      Qualified qualified = qualify(name, namespace).orElse(null);
      if (qualified == null) {
        continue;
      }
      String dotted = qualified.dotted();
      if (isTemporary(dotted)
          && view.map(table -> table.viewReferredTempFunctionNames().contains(dotted))
              .orElse(true)) {
        return List.of(dotted);
      }
      if (new CatalogPlace(session, qualified.database(), qualified.name()).load()) {
        return name;
      }
    }
    return name;
  }

  /** Whether the current database or the path may decide what the name means. */
  boolean mayBeStored(List<String> name) {
    return name.size() < 3 && !isInSession(name);
  }

  private boolean isInSession(List<String> name) {
    return isBuiltIn(name) || (name.size() == 1 && isTemporary(name.get(0)));
  }

  private List<String> namespace(Optional<CatalogTable> view) {
    return view.map(table -> Scala.<String>list(table.viewCatalogAndNamespace()))
        .filter(parts -> !parts.isEmpty())
        .orElseGet(this::currentNamespace);
  }

  boolean isStored(List<String> name) {
    return qualify(name, currentNamespace()).isPresent()
        && place(Scope.CATALOG, name).holdsWindowFunction();
  }

  private static boolean isBuiltIn(List<String> name) {
    return name.size() == 1 && BUILT_IN.contains(name.get(0).toLowerCase(Locale.ROOT));
  }

  /** Functions that extensions inject count too. */
  private boolean isTemporary(String name) {
    return session.sessionState().catalog().isRegisteredFunction(new FunctionIdentifier(name));
  }

  private List<String> currentNamespace() {
    return List.of(
        session.catalog().currentCatalog(), session.sessionState().catalog().getCurrentDatabase());
  }

  private static Optional<Qualified> qualify(List<String> name, List<String> namespace) {
    int missing = 3 - name.size();
    if (missing < 0 || missing > namespace.size()) {
      return Optional.empty();
    }
    List<String> parts = new ArrayList<>(namespace.subList(0, missing));
    parts.addAll(name);
    return parts.get(0).equalsIgnoreCase(SESSION_CATALOG)
        ? Optional.of(new Qualified(parts.get(1), parts.get(2)))
        : Optional.empty();
  }

  /** Names in a view's text mean what they meant when the view was created. */
  private Optional<CatalogTable> viewBeingParsed() {
    Origin origin = CurrentOrigin.get();
    if (!origin.objectType().contains("VIEW") || origin.objectName().isEmpty()) {
      return Optional.empty();
    }
    List<String> parts = List.of(origin.objectName().get().split("\\.", -1));
    Option<String> database =
        parts.size() == 1 ? Option.empty() : Option.apply(parts.get(parts.size() - 2));
    TableIdentifier view = new TableIdentifier(parts.get(parts.size() - 1), database);
    SessionCatalog catalog = session.sessionState().catalog();
    // Another catalog's view is not found here, and its query must not fail on that account.
    return Scala.optional(
        Try.apply(() -> catalog.getTempViewOrPermanentTableMetadata(view)).toOption());
  }
}
