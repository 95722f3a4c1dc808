package dev.sash.time.call;

import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;

/** What {@code DESCRIBE FUNCTION} prints. Spark checks the indentation of each part. */
public final class FunctionDescriptions {
  private static final String TIME =
      """
        * time - A TIMESTAMP, TIMESTAMP_NTZ, date or string, a BIGINT of seconds since 1970, or the
          window column of an earlier window. Rows with a null time are dropped.
        * size - The window's length, as a string such as '1 month' or as an interval.
      """;

  private static final String CALENDAR =
      """
        * timezone - By name only. The zone whose calendar is followed. Default: the session's.
          It may be a column, and rows with a null zone are then dropped.
        * origin - By name only. A local timestamp at which a window starts. Default: midnight of
          2000-01-01 for months, else of Monday 2000-01-03.
        * fill - By name only, in a GROUP BY. If true, each key also gets the empty windows between
          its first and its last window with rows. The next three imply it.
        * fill_from, fill_to - By name only. The empty windows are those that overlap this range.
        * max_gap - By name only. The empty windows are those that start less than this long after
          the end of a window with rows. A stream needs it.
      """;

  private static final String MODES =
      """
      With a month, quarter or year unit, a timezone or an origin, windows follow the calendar: a
      day lasts from one local midnight to the next. Otherwise they are fixed lengths counted from
      1970-01-01 UTC, so 7 days start on a Thursday.
      """;

  public static final ExpressionInfo WINDOW =
      describe(
          "window",
          "_FUNC_(time, size[, slide[, startTime]][, timezone => zone][, origin => timestamp]) -"
              + " Puts each row in the tumbling or sliding windows that hold its time. The result"
              + " is a struct named window, with an inclusive start and an exclusive end.",
          """
            * slide - The distance between two starts, at most the size. Default: the size.
            * startTime - A shift of all the windows. Default: none.
          """,
          """
          > SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-02-10 12:00:00') t(ts) \
          GROUP BY _FUNC_(ts, '1 month');
           2024-02-01 00:00:00\t2024-03-01 00:00:00
          > SELECT window.start FROM VALUES (TIMESTAMP'2024-02-10 12:07:00') t(ts) \
          GROUP BY _FUNC_(ts, '10 minutes', '5 minutes') ORDER BY 1;
           2024-02-10 12:00:00
           2024-02-10 12:05:00
          """);

  public static final ExpressionInfo CUMULATE_WINDOW =
      describe(
          "cumulate_window",
          "_FUNC_(time, size, step[, timezone => zone][, origin => timestamp]) - Puts each row in"
              + " windows that share a tumbling start and grow by step up to size. The result is a"
              + " struct named window, with an inclusive start and an exclusive end.",
          """
            * step - How much longer each window is than the one before. The last ends with the size.
          """,
          """
          > SELECT window.start, window.end FROM VALUES (TIMESTAMP'2024-02-10 12:00:00') t(ts) \
          GROUP BY _FUNC_(ts, '1 day', '8 hours') ORDER BY 2;
           2024-02-10 00:00:00\t2024-02-10 16:00:00
           2024-02-10 00:00:00\t2024-02-11 00:00:00
          """);

  private FunctionDescriptions() {}

  private static ExpressionInfo describe(
      String name, String usage, String ownArguments, String examples) {
    return new ExpressionInfo(
        TimeWindow.class.getName(),
        null,
        name,
        usage,
        "\n" + ("Arguments:\n" + TIME + ownArguments + CALENDAR).indent(4) + "  ",
        "\n" + ("Examples:\n" + examples.indent(2)).indent(4) + "  ",
        "\n" + MODES.indent(4) + "  ",
        "datetime_funcs",
        "",
        "",
        "built-in");
  }
}
