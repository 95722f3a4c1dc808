package dev.sash.join.condition;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Constants;
import dev.sash.catalyst.filter.Conditions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DatetimeType;

/** Gives an analysed expression the form that it has after the optimiser's first rules. */
public final class Plain {
  private Plain() {}

  public static List<Expression> conjuncts(Expression condition) {
    return Conditions.conjuncts(of(condition)).stream()
        .filter(test -> !test.equals(Literal.TrueLiteral()))
        .toList();
  }

  public static Expression of(Expression written) {
    return replaced(written).transformUp(Scala.rule(Plain::simplified));
  }

  private static Expression replaced(Expression part) {
    return part instanceof RuntimeReplaceable replaceable
        ? replaced(replaceable.replacement())
        : part.mapChildren(Plain::replaced);
  }

  private static Expression simplified(Expression part) {
    if (part.getClass().getName().equals(Literal.class.getPackageName() + ".With")) {
      return part.deterministic() ? of(inlined(part)) : part;
    } else if (part instanceof Cast cast && cast.child().dataType().equals(cast.dataType())) {
      return cast.child();
    } else if (isAmount(part)) {
      return folded(part).orElse(part);
    }
    return part;
  }

  /** A constant number or interval. A time may be 'now', which only the optimiser can fold. */
  private static boolean isAmount(Expression part) {
    return part.foldable()
        && !(part instanceof Literal)
        && !part.exists(inner -> inner.dataType() instanceof DatetimeType)
        && !part.containsPattern(TreePattern.CURRENT_LIKE());
  }

  /** Empty if it fails, which it may do only where Spark would come to it. */
  public static Optional<Expression> folded(Expression constant) {
    try {
      return Optional.of(Constants.fold(constant));
    } catch (Exception failure) {
      return Optional.empty();
    }
  }

  /**
   * Spark 4 names the common parts of BETWEEN and NULLIF. They follow the body among its children.
   */
  private static Expression inlined(Expression with) {
    Map<Object, Expression> common = new HashMap<>();
    Scala.list(with.children()).stream()
        .skip(1)
        .forEach(part -> common.put(part.productElement(1), part.children().head()));
    return with.children()
        .head()
        .transformUp(
            Scala.rule(
                part ->
                    part.nodeName().equals("CommonExpressionRef")
                        ? common.getOrDefault(part.productElement(0), part)
                        : part));
  }
}
