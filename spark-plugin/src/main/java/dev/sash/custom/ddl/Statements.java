package dev.sash.custom.ddl;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.custom.codec.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import org.apache.spark.sql.catalyst.catalog.FunctionResourceType;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** The grammar of CREATE WINDOW FUNCTION and DROP WINDOW FUNCTION. */
final class Statements {
  private record Opening(boolean create, boolean replace, Scope scope) {}

  private Statements() {}

  /** Empty for any other statement. None that Spark accepts starts as these do. */
  static Optional<LogicalPlan> parse(String sql) {
    if (opening(new StatementReader(sql)).isEmpty()) {
      return Optional.empty();
    }
    StatementReader tokens = new StatementReader(new VariableSubstitution().substitute(sql));
    return opening(tokens)
        .map(opening -> opening.create() ? create(opening, tokens) : drop(opening, tokens));
  }

  private static Optional<Opening> opening(StatementReader tokens) {
    boolean create = tokens.take("CREATE");
    if (!create && !tokens.take("DROP")) {
      return Optional.empty();
    }
    boolean replace = create && tokens.take("OR", "REPLACE");
    Scope scope = Scope.CATALOG;
    if (tokens.take("TEMPORARY") || tokens.take("TEMP")) {
      scope = tokens.take("SYSTEM") ? Scope.TEMPORARY_SYSTEM : Scope.TEMPORARY;
    }
    return tokens.take("WINDOW", "FUNCTION")
        ? Optional.of(new Opening(create, replace, scope))
        : Optional.empty();
  }

  private static LogicalPlan create(Opening opening, StatementReader tokens) {
    boolean ifNotExists = tokens.take("IF", "NOT", "EXISTS");
    if (ifNotExists && opening.replace()) {
      throw Errors.analysis(
          Condition.SYNTAX, "Use OR REPLACE or IF NOT EXISTS, not both.", tokens.consumed());
    }
    Seq<String> name = name(opening.scope(), tokens);
    if (!tokens.take("AS")) {
      throw tokens.expected("AS");
    }
    String className = tokens.string("a class name").strip();
    Optional<String> list =
        tokens.take("(") ? Optional.of(tokens.untilClosingParenthesis()) : Optional.empty();
    Seq<FunctionResource> resources = resources(tokens);
    tokens.end();
    return CurrentOrigin.withOrigin(
        tokens.consumed(),
        () -> {
          Definition definition =
              new Definition(className, list.map(Definition::columns).orElse(new StructType()));
          return new CreateWindowFunction(
              opening.scope(), name, definition, resources, opening.replace(), ifNotExists);
        });
  }

  private static Seq<FunctionResource> resources(StatementReader tokens) {
    List<FunctionResource> resources = new ArrayList<>();
    for (boolean more = tokens.take("USING"); more; more = tokens.take(",")) {
      String kind =
          Stream.of("jar", "file", "archive")
              .filter(tokens::take)
              .findFirst()
              .orElseThrow(() -> tokens.expected("JAR, FILE or ARCHIVE"));
      resources.add(
          new FunctionResource(FunctionResourceType.fromString(kind), tokens.string("a path")));
    }
    return Scala.seq(resources);
  }

  private static LogicalPlan drop(Opening opening, StatementReader tokens) {
    boolean ifExists = tokens.take("IF", "EXISTS");
    Seq<String> name = name(opening.scope(), tokens);
    tokens.end();
    return CurrentOrigin.withOrigin(
        tokens.consumed(), () -> new DropWindowFunction(opening.scope(), name, ifExists));
  }

  private static Seq<String> name(Scope scope, StatementReader tokens) {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(tokens.identifier());
    } while (tokens.take("."));
    if (scope == Scope.TEMPORARY_SYSTEM && parts.size() > 1) {
      throw Errors.analysis(
          Condition.SYNTAX,
          "A TEMPORARY SYSTEM window function has no database. Write %s, not %s."
              .formatted(parts.get(parts.size() - 1), String.join(".", parts)),
          tokens.consumed());
    }
    return Scala.seq(parts);
  }
}
