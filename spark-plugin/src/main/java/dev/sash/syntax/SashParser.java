package dev.sash.syntax;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.Parse;
import dev.sash.catalyst.shim.ParserCallers;
import dev.sash.catalyst.shim.ParserSubclasses;
import dev.sash.catalyst.shim.major.StatementParser;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.collection.immutable.Seq;

/** Stands in the session's chain of parsers, and leads text through each {@link Syntax}. */
public class SashParser extends StatementParser {
  private static final ParserSubclasses<SashParser> SUBCLASSES =
      new ParserSubclasses<>(
          SashParser.class,
          Set.of(
              "parsePlan",
              "parsePlanWithParameters",
              "parseQuery",
              "parseExpression",
              "parseMultipartIdentifier"));

  private final List<Syntax> syntaxes;

  /** For the subclass, which forwards all the methods that are not named above. */
  public SashParser(ParserInterface next, List<Syntax> syntaxes) {
    super(next);
    this.syntaxes = syntaxes;
  }

  /** Each syntax builds on those before it: it sees the text sooner, and the tree later. */
  public static ParserInterface before(ParserInterface next, Syntax... syntaxes) {
    return SUBCLASSES.create(next, List.of(syntaxes));
  }

  @Override
  protected LogicalPlan parseStatement(String sql, Parse<LogicalPlan> byNext) {
    return through(sql, byNext, (syntax, inner) -> text -> syntax.parseStatement(text, inner));
  }

  @Override
  public LogicalPlan parseQuery(String sql) {
    return this.<LogicalPlan>through(sql, this::wholeQuery, SashParser::extended);
  }

  @Override
  public Expression parseExpression(String sql) {
    return this.<Expression>through(sql, next::parseExpression, SashParser::extended);
  }

  /** Tables' names come this way too. They must not change, or cost a call to the metastore. */
  @Override
  public Seq<String> parseMultipartIdentifier(String sql) {
    Seq<String> parsed = run(next::parseMultipartIdentifier, sql);
    if (!ParserCallers.askForFunctionName()) {
      return parsed;
    }
    List<String> name = Scala.list(parsed);
    for (Syntax syntax : syntaxes) {
      name = syntax.functionName(name);
    }
    return Scala.seq(name);
  }

  /** Older Sparks read a view's text up to what they do not know, and drop the rest. */
  private LogicalPlan wholeQuery(String sql) throws ParseException {
    if (syntaxes.stream().anyMatch(syntax -> syntax.mayFollowQueryIn(sql))) {
      next.parsePlan(sql);
    }
    return next.parseQuery(sql);
  }

  private <T> T through(
      String sql, Parse<T> byNext, BiFunction<Syntax, Parse<T>, Parse<T>> extend) {
    Parse<T> parse = byNext;
    for (Syntax syntax : syntaxes) {
      parse = extend.apply(syntax, parse);
    }
    return run(parse, sql);
  }

  private static <T extends TreeNode<T>> Parse<T> extended(Syntax syntax, Parse<T> inner) {
    return text -> syntax.parse(text, inner);
  }

  private static <T> T run(Parse<T> parse, String sql) {
    try {
      return parse.run(sql);
    } catch (ParseException failure) {
      throw Errors.unchecked(failure);
    }
  }
}
