package dev.sash.generator;

import java.util.List;
import java.util.stream.Stream;

/**
 * A type for the time of a join, with values that tie, lie at its ends or straddle a change of
 * clocks.
 *
 * @param values each text is cast to the type
 * @param shifts what may be added to a time
 * @param differences conditions on the difference of l.t and e.t
 */
record JoinTime(
    String type,
    List<String> values,
    List<String> ends,
    List<String> shifts,
    List<String> differences) {
  private static final List<String> SMALL =
      List.of("0", "1", "2", "3", "3", "5", "8", "9", "10", "-2", "-5");
  private static final List<String> OF_NUMBERS =
      List.of(
          "l.t - e.t BETWEEN 0 AND 3",
          "l.t - e.t < 4 AND e.t < l.t",
          "e.t - l.t >= -2",
          "abs(l.t - e.t) <= 2",
          "3 > e.t - l.t",
          "e.t + 3 >= l.t AND e.t <= l.t",
          "e.t - 1 < l.t AND e.t > l.t - 4L",
          "l.t - e.t = 1 AND e.t < l.t");
  private static final List<String> MOMENTS =
      Stream.of(
              "03-01 02:30",
              "03-01 03:10",
              "03-08 01:59",
              "03-08 03:00",
              "03-08 03:20",
              "03-15 02:20",
              "03-15 02:40",
              "03-15 03:00",
              "03-15 03:10",
              "03-30 23:00",
              "03-31 10:00",
              "02-28 12:00",
              "10-25 01:20",
              "10-25 01:40",
              "11-01 00:50",
              "11-02 01:30")
          .map(time -> "2026-" + time + ":00")
          .toList();
  private static final List<String> INTERVALS =
      List.of(
          "INTERVAL 7 DAYS",
          "INTERVAL 1 HOUR",
          "INTERVAL 1 MONTH",
          "INTERVAL 20 MINUTES",
          "INTERVAL 1 DAY");
  private static final List<String> OF_MOMENTS =
      List.of(
          "datediff(l.t, e.t) BETWEEN 1 AND 7",
          "l.t - e.t BETWEEN INTERVAL 0 DAYS AND INTERVAL 7 DAYS",
          "e.t < l.t AND l.t - e.t < INTERVAL 1 HOUR",
          "unix_timestamp(l.t) - unix_timestamp(e.t) BETWEEN 0 AND 3600",
          "e.t + INTERVAL 7 DAYS >= l.t AND e.t <= l.t",
          "e.t + INTERVAL 1 HOUR > l.t AND e.t <= l.t",
          "datediff(e.t, l.t) < 0",
          "e.t <= l.t AND datediff(l.t, e.t) <= 7",
          "e.t < l.t AND CAST(l.t AS TIMESTAMP) - CAST(e.t AS TIMESTAMP) <= INTERVAL 7 DAYS");

  static final List<JoinTime> ALL =
      List.of(
          new JoinTime(
              "INT",
              SMALL,
              List.of("2147483647", "2147483645", "-2147483648", "-2147483646"),
              List.of("3", "1", "7", "2L", "1.5", "l.id"),
              OF_NUMBERS),
          new JoinTime(
              "BIGINT",
              SMALL,
              List.of(
                  "9223372036854775807",
                  "9223372036854775805",
                  "-9223372036854775808",
                  "-9223372036854775806"),
              List.of("3", "1", "7"),
              OF_NUMBERS),
          new JoinTime(
              "TINYINT",
              SMALL,
              List.of("127", "125", "-128", "-126"),
              List.of("3Y", "1Y", "7"),
              OF_NUMBERS),
          new JoinTime(
              "DOUBLE",
              SMALL,
              List.of("NaN", "Infinity", "-Infinity", "-0.0", "1e308", "0.1"),
              List.of("3", "0.1", "2.9"),
              OF_NUMBERS),
          new JoinTime(
              "DECIMAL(10, 2)",
              SMALL,
              List.of("99999999.99", "-99999999.99", "2.5"),
              List.of("3", "0.5", "2.25"),
              OF_NUMBERS),
          new JoinTime(
              "DECIMAL(38, 0)",
              SMALL,
              List.of("9".repeat(38), "-" + "9".repeat(38)),
              List.of("3", "1"),
              OF_NUMBERS),
          new JoinTime(
              "DATE",
              MOMENTS,
              List.of("0001-01-01", "9999-12-31"),
              List.of("7", "INTERVAL 7 DAYS", "INTERVAL 1 MONTH", "1"),
              OF_MOMENTS),
          new JoinTime(
              "TIMESTAMP_NTZ", MOMENTS, List.of("0001-01-01", "9999-12-31"), INTERVALS, OF_MOMENTS),
          new JoinTime(
              "TIMESTAMP",
              Stream.concat(
                      MOMENTS.stream(),
                      Stream.of("05:10", "05:30", "05:50", "06:10", "06:30", "06:50")
                          .map(time -> "2026-11-01 " + time + ":00Z"))
                  .toList(),
              List.of("+294247-01-10 04:00:00Z", "-290308-12-21 20:00:00Z"),
              INTERVALS,
              OF_MOMENTS));

  /** Timestamps are twice as likely. */
  static JoinTime draw(Dice dice) {
    return dice.chance(15) ? ALL.get(ALL.size() - 1) : dice.pick(ALL);
  }

  String value(Dice dice, boolean withEnds) {
    return "CAST(%s AS %s)"
        .formatted(
            dice.chance(7)
                ? "NULL"
                : "'" + dice.pick(withEnds && dice.chance(25) ? ends : values) + "'",
            type);
  }
}
