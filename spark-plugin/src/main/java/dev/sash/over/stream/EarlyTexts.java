package dev.sash.over.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;

/** Takes apart the texts that a manifest has of lists and of calls. */
final class EarlyTexts {
  private static final Pattern FRAME =
      Pattern.compile(
          "(?s).* (ROWS|RANGE) BETWEEN (.*?)( PRECEDING| FOLLOWING|CURRENT ROW) AND .*");

  private EarlyTexts() {}

  /** The items of a list in any brackets. */
  static List<String> items(String list) {
    List<String> items = new ArrayList<>();
    int start = 1;
    int depth = 0;
    char quote = 0;
    boolean escaped = false;
    for (int index = 1; index < list.length() - 1; index++) {
      char next = list.charAt(index);
      if (quote != 0) {
        quote = next == quote && !escaped ? 0 : quote;
        escaped = next == '\\' && !escaped;
      } else if (next == '\'' || next == '`') {
        quote = next;
      } else if (next == ',' && depth == 0) {
        items.add(list.substring(start, index).strip());
        start = index + 1;
      } else {
        depth += "([".indexOf(next) >= 0 ? 1 : ")]".indexOf(next) >= 0 ? -1 : 0;
      }
    }
    String last = list.substring(start, list.length() - 1).strip();
    return last.isEmpty() ? items : Stream.concat(items.stream(), Stream.of(last)).toList();
  }

  /** In small letters and without underscores, so that it is also the name of its class. */
  static String function(String call) {
    return StringUtils.substringBefore(call, "(").replace("_", "").toLowerCase(Locale.ROOT);
  }

  static boolean isDistinct(String call) {
    return StringUtils.substringAfter(call, "(").startsWith("DISTINCT ");
  }

  /** Empty for a call without one. */
  static String frame(String call) {
    Matcher frame = FRAME.matcher(call);
    return frame.matches() ? call.substring(frame.start(1)) : "";
  }

  /** What a call that is no longer in the query has made a key keep, at least. */
  static Reach reach(String call, String method, long unit) {
    boolean interpolates = method.equals(StreamMethod.INTERPOLATION.name());
    boolean waits =
        interpolates || function(call).equals("lead") || frame(call).endsWith("FOLLOWING");
    Matcher frame = FRAME.matcher(call);
    if (!frame.matches() || interpolates) {
      boolean lags = function(call).equals("lag") && method.equals(StreamMethod.OFFSET.name());
      long rows = lags ? NumberUtils.toLong(items(call.substring(call.indexOf('('))).get(1)) : 0;
      return new Reach(
          -1, -1, Math.max(0, rows), false, !interpolates, waits || rows < 0, waits || rows < 0);
    }
    boolean precedes = frame.group(3).equals(" PRECEDING");
    if (frame.group(1).equals("ROWS")) {
      return new Reach(
          -1, -1, precedes ? NumberUtils.toLong(frame.group(2)) : 0, false, true, waits, waits);
    }
    boolean grows = frame.group(2).equals("UNBOUNDED");
    Optional<Extent.Edge> edge = precedes && !grows ? edge(frame.group(2), unit) : Optional.empty();
    return new Reach(
        edge.map(Extent.Edge::least).orElse(-1L),
        edge.map(Extent.Edge::most).orElse(-1L),
        0,
        false,
        grows,
        waits,
        false);
  }

  private static Optional<Extent.Edge> edge(String offset, long unit) {
    try {
      return Optional.of(CatalystSqlParser$.MODULE$.parseExpression(offset))
          .filter(Literal.class::isInstance)
          .map(bound -> Extents.edge(bound, unit, false));
    } catch (Exception noLiteral) {
      return Optional.empty();
    }
  }
}
