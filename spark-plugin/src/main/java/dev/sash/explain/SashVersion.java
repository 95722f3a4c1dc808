package dev.sash.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sash.catalyst.call.BuiltInFunction;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import scala.collection.immutable.Seq;

/** {@code sash_version()}, which shows that Sash is loaded: Spark only warns when it is not. */
public final class SashVersion {
  private static final String NAME = "sash_version";

  private SashVersion() {}

  public static BuiltInFunction function() {
    String version = read();
    ExpressionInfo description =
        new ExpressionInfo(
            SashVersion.class.getName(),
            null,
            NAME,
            "_FUNC_() - Returns the version of the Sash plugin that this session has loaded.",
            "",
            "\n    Examples:\n      > SELECT _FUNC_();\n       " + version + "\n  ",
            "",
            "misc_funcs",
            "0.1.0",
            "",
            "built-in");
    return new BuiltInFunction(description, arguments -> call(version, arguments));
  }

  private static Expression call(String version, Seq<Expression> arguments) {
    if (arguments.nonEmpty()) {
      throw Errors.analysis(
          Condition.INVALID_ARGUMENT,
          "%s() takes no arguments, but was given %d.".formatted(NAME, arguments.size()));
    }
    return Columns.alias(
        Literal.create(version, DataTypes.StringType), NAME + "()", Metadata.empty());
  }

  /** Not from the manifest, which is the application's when Sash is shaded into its jar. */
  private static String read() {
    try (InputStream text = SashVersion.class.getResourceAsStream("version.txt")) {
      return new String(Objects.requireNonNull(text, "version.txt").readAllBytes(), UTF_8).strip();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
