package dev.sash.catalyst.shim;

import dev.sash.catalyst.Scala;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Spark's error of syntax, whose constructor lost an argument in 4.1. */
public final class ParseErrors {
  private ParseErrors() {}

  /** Lines count from 1, and columns from 0. */
  public static ParseException at(
      String sql, int line, int column, String condition, Map<String, String> parameters) {
    @Nullable Object[] parts = CaseClasses.parts(CurrentOrigin.get());
    parts[0] = Option.apply(line);
    parts[1] = Option.apply(column);
    Arrays.fill(parts, 2, 5, Option.empty());
    Origin place = (Origin) CaseClasses.copy(CurrentOrigin.get(), parts);
    Object[] arguments = {Option.apply(sql), place, condition, Scala.map(parameters)};
    boolean takesOnePlace =
        ConstructorUtils.getMatchingAccessibleConstructor(
                ParseException.class, ClassUtils.toClass(arguments))
            != null;
    Object[] given = takesOnePlace ? arguments : ArrayUtils.insert(1, arguments, place);
    return CurrentOrigin.withOrigin(
        place,
        () -> Failable.get(() -> ConstructorUtils.invokeConstructor(ParseException.class, given)));
  }

  public static String conditionOf(ParseException error) {
    return Scala.optional(error.errorClass()).orElse("PARSE_SYNTAX_ERROR");
  }
}
