package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.stream.time.Definitions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayContains;
import org.apache.spark.sql.catalyst.expressions.ArrayMax;
import org.apache.spark.sql.catalyst.expressions.ArrayMin;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Size;

/**
 * What a query reads of a struct, an array or a map, so that a window can hold that and not the
 * whole. None of these can fail, so it is safe to compute one for a row that a filter would drop.
 */
final class SmallParts {
  private SmallParts() {}

  static boolean isOne(Expression value) {
    boolean reads =
        value instanceof GetStructField
            || value instanceof Size
            || value instanceof ArrayMax
            || value instanceof ArrayMin
            || (value instanceof ArrayContains search && search.right() instanceof Literal);
    return reads
        && (value.children().head() instanceof AttributeReference
            || isOne(value.children().head()));
  }

  /** The parts of available columns of which neither the window nor its readers need more. */
  static AttributeSet worthTaking(
      Definitions definitions, AttributeSet needed, AttributeSet available, StreamWindow window) {
    AttributeSet known = available.$plus$plus(window.results());
    Map<Attribute, Attribute> wholes = new LinkedHashMap<>();
    for (Alias part : definitions.behind(needed, known)) {
      if (isOne(part.child())) {
        Attribute origin = definitions.origin(part.references().toSeq().head());
        Scala.list(definitions.inputs(part.references(), known).toSeq()).stream()
            .filter(
                whole ->
                    available.contains(whole) && definitions.origin(whole).semanticEquals(origin))
            .forEach(whole -> wholes.put(part.toAttribute(), whole));
      }
    }
    AttributeSet held =
        definitions
            .inputs(needed, known.$plus$plus(Columns.set(Scala.seq(wholes.keySet()))))
            .$plus$plus(window.references());
    wholes.values().removeIf(held::contains);
    return Columns.set(Scala.seq(wholes.keySet()));
  }
}
