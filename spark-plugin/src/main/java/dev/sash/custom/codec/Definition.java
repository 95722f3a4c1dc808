package dev.sash.custom.codec;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import java.io.Serializable;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE WINDOW FUNCTION says after AS.
 *
 * @param columns empty if the statement lists none
 */
public record Definition(String className, StructType columns) implements Serializable {
  private static final String STORED_PREFIX = "sash-window-function:";
  private static final Pattern STORED =
      Pattern.compile(STORED_PREFIX + "1:([^(]+)(?:\\((.+)\\))?", Pattern.DOTALL);

  public static StructType columns(String list) {
    try {
      return new CatalystSqlParser().parseTableSchema(list);
    } catch (Exception failure) {
      throw Errors.analysis(
          Condition.SYNTAX,
          "Cannot read the column list (%s). Write it as (name TYPE, ...). %s"
              .formatted(list, failure.getMessage()));
    }
  }

  public static boolean isStored(String text) {
    return text.startsWith(STORED_PREFIX);
  }

  public static Definition fromStored(String text) {
    Matcher parts = STORED.matcher(text);
    if (!parts.matches()) {
      throw Errors.analysis(
          Condition.cannotLoadFunction(text),
          "This release of Sash cannot read the catalog entry " + text + ". Upgrade Sash.");
    }
    return new Definition(
        parts.group(1), parts.group(2) == null ? new StructType() : columns(parts.group(2)));
  }

  /** The text for a catalog function's class name, the one field that every catalog keeps. */
  public String stored() {
    String list =
        Arrays.stream(columns.fields())
            .map(field -> QuotingUtils.quoteIdentifier(field.name()) + " " + field.dataType().sql())
            .collect(Collectors.joining(", "));
    return STORED_PREFIX + "1:" + className + (list.isEmpty() ? "" : "(" + list + ")");
  }

  /** What DESCRIBE FUNCTION shows. Listing functions must work even where a class is missing. */
  public ExpressionInfo describe(@Nullable String database, String registeredName, String name) {
    String usage;
    try {
      usage = FunctionClass.load(name, this).usage();
    } catch (Exception failure) {
      usage = failure.getMessage();
    }
    return new ExpressionInfo(
        className, database, registeredName, usage, "", "", "", "", "", "", "java_udf");
  }
}
