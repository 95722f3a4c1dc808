package dev.sash.stream.manifest;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaProduct;
import dev.sash.catalyst.shim.CaseClasses;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.objects.InvokeLike;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Option;
import scala.Product;

/**
 * The parameters of functions that are no expressions, such as IGNORE NULLS or a time zone. A
 * function's SQL may leave any of them out. All are recorded, but for those that are known to give
 * state no meaning.
 */
public final class ManifestOptions {
  private static final String PREFIX = "option ";

  /** Identities, registered names, places in a buffer, and whether a bad value is an error. */
  private static final Pattern MEANINGLESS =
      Pattern.compile(
          "id|name|.*Name|.*BufferOffset|nullable|failOnError|nullOnDivideByZero|(?i:.*ansi.*)");

  private final Map<String, String> parts = new LinkedHashMap<>();

  private ManifestOptions() {}

  /** A part for each option of each class of function, with the values of its calls in order. */
  public static Map<String, String> of(List<? extends Expression> expressions) {
    ManifestOptions options = new ManifestOptions();
    expressions.forEach(options::addTree);
    return options.parts;
  }

  /** One text for every name of a fixed offset. */
  public static String zone(ZoneId zone) {
    ZoneId plain = zone.normalized();
    return plain.equals(ZoneOffset.UTC) ? "UTC" : plain.toString();
  }

  public static boolean isOption(String part) {
    return part.startsWith(PREFIX);
  }

  private void addTree(Expression part) {
    if (part instanceof Cast cast) {
      // Each version of Spark adds its own casts, and gives every one a zone.
      if (cast.needsTimeZone()) {
        add("Cast", "timeZoneId", cast.timeZoneId());
      }
    } else if (!isToldByItsText(part) && !drawsOrIgnoresOptions(part)) {
      addElements(part.getClass().getSimpleName(), part);
    }
    Scala.list(part.children()).forEach(this::addTree);
  }

  private static boolean isToldByItsText(Expression part) {
    return part instanceof Literal
        || part instanceof NamedExpression
        || part instanceof GetStructField
        || part instanceof GetArrayStructFields
        || part instanceof SortOrder
        || part instanceof WindowFrame
        || part instanceof AggregateExpression
        || part instanceof InvokeLike
        || part instanceof JavaProduct;
  }

  /** A seed is drawn at each start, and the seconds of an instant are the same in every zone. */
  private static boolean drawsOrIgnoresOptions(Expression part) {
    return (!part.deterministic() && part.children().forall(Expression::deterministic))
        || (part instanceof UnixTimestamp seconds
            && seconds.timeExp().dataType() instanceof TimestampType);
  }

  private void addElements(String function, Product product) {
    // Spark 3.5 gives no names, and has no operator that needs a manifest of options.
    List<String> names = CaseClasses.namesOfParts(product);
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      if (!MEANINGLESS.matcher(name).matches()) {
        add(function, name, product.productElement(index));
      }
    }
  }

  private void add(String function, String name, @Nullable Object value) {
    if (value instanceof Product group && isGroupOfOptions(group)) {
      addElements(function, group);
    } else {
      text(name, value)
          .ifPresent(
              text ->
                  parts.merge(
                      PREFIX + name + " of " + function, text, (one, next) -> one + ", " + next));
    }
  }

  /** Spark 4.1 moved the mode of arithmetic into one. */
  private static boolean isGroupOfOptions(Product value) {
    return value.productArity() > 0
        && !(value instanceof Expression || value instanceof ExprId)
        && value.getClass().getPackageName().equals(Expression.class.getPackageName());
  }

  /** Empty for children, types and objects, which have no text that outlasts the JVM. */
  private static Optional<String> text(String name, @Nullable Object value) {
    if (value instanceof Option<?> option) {
      return option.isEmpty() ? Optional.of("none") : text(name, option.get());
    } else if (value instanceof String id && name.equals("timeZoneId")) {
      return Optional.of(zone(DateTimeUtils.getZoneId(id)));
    } else if (value instanceof Enumeration.Value mode && name.equals("evalMode")) {
      // ANSI mode only decides whether an overflow is an error, but try_sum has its own buffer.
      return Optional.of(mode.toString().equals("TRY") ? "TRY" : "not TRY");
    } else if (value instanceof scala.collection.Map<?, ?> settings) {
      Map<String, String> sorted = new TreeMap<>();
      Scala.javaMap(settings)
          .forEach(
              (key, setting) ->
                  sorted.put(
                      key.toString().toLowerCase(Locale.ROOT), text("", setting).orElse("")));
      return Optional.of(sorted.toString());
    }
    boolean plain =
        value instanceof Boolean
            || value instanceof Number
            || value instanceof String
            || value instanceof Enum
            || value instanceof Enumeration.Value;
    return plain ? Optional.of(String.valueOf(value)) : Optional.empty();
  }
}
