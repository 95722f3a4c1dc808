package dev.sash.custom.ddl;

import dev.sash.catalyst.Errors;
import dev.sash.catalyst.Scala;
import dev.sash.custom.codec.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** The grammar of CREATE WINDOW FUNCTION and DROP WINDOW FUNCTION. */
final class Statements {
  private record Opening(boolean create, boolean replace, Scope scope) {}

  private Statements() {}

  /** Empty for any other statement. None that Spark accepts starts as these do. */
  static Optional<LogicalPlan> parse(String sql) {
    if (opening(new Tokens(sql)).isEmpty()) {
      return Optional.empty();
    }
    Tokens tokens = new Tokens(new VariableSubstitution().substitute(sql));
    return opening(tokens)
        .map(opening -> opening.create() ? create(opening, tokens) : drop(opening, tokens));
  }

  private static Optional<Opening> opening(Tokens tokens) {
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

  private static LogicalPlan create(Opening opening, Tokens tokens) {
    boolean ifNotExists = tokens.take("IF", "NOT", "EXISTS");
    if (ifNotExists && opening.replace()) {
      throw Errors.analysis("Use OR REPLACE or IF NOT EXISTS, not both.");
    }
    Seq<String> name = name(opening.scope(), tokens);
    if (!tokens.take("AS")) {
      throw tokens.expected("AS");
    }
    String className = tokens.string("a class name").strip();
    StructType columns =
        tokens.take('(') ? Definition.columns(tokens.untilClosingParenthesis()) : new StructType();
    tokens.end();
    return new CreateWindowFunction(
        opening.scope(), name, new Definition(className, columns), opening.replace(), ifNotExists);
  }

  private static LogicalPlan drop(Opening opening, Tokens tokens) {
    boolean ifExists = tokens.take("IF", "EXISTS");
    Seq<String> name = name(opening.scope(), tokens);
    tokens.end();
    return new DropWindowFunction(opening.scope(), name, ifExists);
  }

  private static Seq<String> name(Scope scope, Tokens tokens) {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(tokens.identifier());
    } while (tokens.take('.'));
    if (scope == Scope.TEMPORARY_SYSTEM && parts.size() > 1) {
      throw Errors.analysis(
          "A TEMPORARY SYSTEM window function has no database. Write %s, not %s."
              .formatted(parts.get(parts.size() - 1), String.join(".", parts)));
    }
    return Scala.seq(parts);
  }
}
