package dev.sash.over;

import static dev.sash.over.Tables.pick;

import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Random;

/** A seeded PARTITION BY and ORDER BY over {@link Tables}, and frames that suit it. */
final class Windows {
  /** An order key as SQL on k, and the form of its RANGE offsets, if it takes any. */
  private record Key(String sql, String offset) {}

  private static final List<Key> KEYS =
      List.of(
          new Key("k", "%d"),
          new Key("CAST(k AS BIGINT)", "%d"),
          new Key("CAST(k AS SMALLINT)", "%d"),
          new Key("IF(k % 17 = 0, double('NaN'), k / 2)", "%d.5D"),
          new Key("CAST(k / 4 AS DECIMAL(5, 2))", "%d.25"),
          new Key("CAST(k AS DECIMAL(25, 2))", "%d"),
          new Key("date_add(DATE'2024-01-01', k)", "%d"),
          new Key(
              "date_add(DATE'2024-01-01', k)",
              SparkVersion.isAtLeast("4.0") ? "INTERVAL '%d' DAY" : "%d"),
          new Key("date_add(DATE'2024-01-01', k * 9)", "INTERVAL '%d' MONTH"),
          new Key("timestamp_seconds(1711700000L + k * 3600L)", "INTERVAL '%d' HOUR"),
          new Key("timestamp_seconds(1711700000L + k * 21600L)", "INTERVAL '%d' DAY"),
          new Key("timestamp_seconds(1706000000L + k * 100000L)", "INTERVAL '%d' MONTH"),
          new Key("CAST(timestamp_seconds(k * 40000L) AS TIMESTAMP_NTZ)", "INTERVAL '%d' DAY"),
          new Key("make_dt_interval(k, 0, 0, 0)", "INTERVAL '%d' DAY"),
          new Key("CAST(k AS STRING)", null),
          new Key("k DIV 3", null));

  private final Random random;
  private final Key key;
  private final String partition;
  private final String spec;

  Windows(Random random) {
    this.random = random;
    this.key = pick(random, KEYS);
    this.partition =
        pick(
            random,
            List.of(
                "p",
                "p",
                "concat(IF(id % 2 = 0, 'a', 'A'), p) COLLATE UTF8_LCASE",
                "IF(id % 2 = 0, p, -p) * 0D"));
    this.spec =
        pick(
                random,
                List.of("", "PARTITION BY part", "PARTITION BY part", "PARTITION BY odd, part"))
            + " ORDER BY ord"
            + pick(random, List.of(" ASC", " DESC"))
            + pick(random, List.of(" NULLS FIRST", " NULLS LAST"))
            + (key.offset() == null ? pick(random, List.of("", ", bool DESC")) : "");
  }

  /** The table with its keys as columns, so that all calls share one operator. */
  String source() {
    return "(SELECT *, %s AS part, m %% 2 AS odd, %s AS ord FROM t)"
        .formatted(partition, key.sql());
  }

  String spec() {
    return spec;
  }

  String frame() {
    boolean rows = random.nextBoolean();
    String form = rows ? "%d" : key.offset();
    int reach = form == null ? 0 : pick(random, List.of(2, 8, 40, rows ? 700 : 40));
    int first = random.nextInt(2 * reach + 1) - reach;
    int second = random.nextInt(2 * reach + 1) - reach;
    String lower =
        random.nextInt(6) == 0 ? "UNBOUNDED PRECEDING" : bound(form, Math.min(first, second));
    String upper =
        random.nextInt(6) == 0 ? "UNBOUNDED FOLLOWING" : bound(form, Math.max(first, second));
    return (rows ? "ROWS" : "RANGE") + " BETWEEN " + lower + " AND " + upper;
  }

  static String bound(String form, int offset) {
    return offset == 0
        ? "CURRENT ROW"
        : form.formatted(Math.abs(offset)) + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }
}
