package dev.sash.over;

import static dev.sash.over.Tables.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** EWMA and INTERPOLATE against their definitions. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
@Tag("slow")
class SeriesModelTest {
  private record Point(int id, Integer hour, Double value) {}

  @Property(seed = "15", tries = 12)
  void agreeWithTheirDefinitions(@ForAll long seed) {
    Random random = new Random(seed);
    List<Row> rows = Tables.rows(random);
    boolean descending = random.nextBoolean();
    boolean nullsFirst = random.nextBoolean();
    int before = pick(random, List.of(0, 3, 600));
    int after = pick(random, List.of(0, 2, 70));
    boolean excludes = random.nextBoolean();
    String sql =
        """
        SELECT id, ewma(dbl, alpha => 0.1) OVER w near1, ewma(dbl, span => 9, adjust => false) OVER w near2,
          ewma(dbl, half_life => '5 hours') OVER w near3, ewma(dbl, half_life => 20) OVER f near4,
          ewma(dbl, half_life => INTERVAL 5 HOURS) OVER f near5, interpolate(whole) OVER w near6,
          interpolate(whole, max_gap => INTERVAL 3 HOURS) OVER w near7
        FROM t WINDOW w AS (%1$s), f AS (%1$s ROWS BETWEEN %2$d PRECEDING AND %3$d FOLLOWING %4$s)"""
            .formatted(
                "PARTITION BY p ORDER BY timestamp_seconds(k * 3600) %s NULLS %s, id"
                    .formatted(descending ? "DESC" : "ASC", nullsFirst ? "FIRST" : "LAST"),
                before,
                after,
                excludes ? "EXCLUDE CURRENT ROW" : "");
    SparkSession spark = Sessions.flagsOff();
    spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", pick(random, List.of(9, 9999)));
    Tables.register(spark, rows);
    Dataset<Row> query = spark.sql(sql);

    Comparator<Integer> hours = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Comparator<Row> order =
        Comparator.comparing(
                (Row row) -> (Integer) row.get(2),
                nullsFirst ? Comparator.nullsFirst(hours) : Comparator.nullsLast(hours))
            .thenComparing(row -> row.getInt(0));
    Map<Integer, Row> expected = new TreeMap<>();
    for (List<Row> partition :
        rows.stream()
            .sorted(order)
            .collect(Collectors.groupingBy(row -> "" + row.get(1)))
            .values()) {
      List<Point> reals = points(partition, 5);
      List<Point> wholes = points(partition, 3);
      for (int row = 0; row < reals.size(); row++) {
        int own = row;
        int[] soFar = IntStream.rangeClosed(0, own).toArray();
        int[] frame =
            IntStream.range(Math.max(0, own - before), Math.min(reals.size(), own + after + 1))
                .filter(each -> !excludes || each != own)
                .toArray();
        expected.put(
            reals.get(own).id(),
            RowFactory.create(
                reals.get(own).id(),
                mean(reals, soFar, each -> Math.pow(0.9, own - each)),
                recursiveMean(reals.subList(0, own + 1), 0.2),
                meanByTime(reals, soFar, own, descending),
                mean(reals, frame, each -> Math.pow(0.5, (own - each) / 20.0)),
                meanByTime(reals, frame, own, descending),
                interpolated(wholes, own, Integer.MAX_VALUE),
                interpolated(wholes, own, 3)));
      }
    }
    Answers.assertSame(List.copyOf(expected.values()), Answers.of(query), "the model of " + sql);
    assertThat(Plans.last(query)).contains("decaying mean", "nearest values");
  }

  @Property(seed = "17", tries = 8)
  void giveTheSameWhenSpread(@ForAll long seed) {
    Random random = new Random(seed);
    List<Row> rows = Tables.rows(random);
    String sql =
        """
        SELECT id, ewma(dbl, alpha => 0.01) OVER w near1, ewma(dbl, span => 90, adjust => false) OVER w near2,
          ewma(dbl, half_life => '50 hours') OVER w near3, ewma(m, half_life => 20) OVER (%1$s ROWS 9 PRECEDING) near4,
          ewma(m, half_life => 200) OVER (%1$s ROWS BETWEEN 2 PRECEDING AND UNBOUNDED FOLLOWING) near5,
          interpolate(whole) OVER w near6, interpolate(IF(id %% 300 = 7, m, NULL)) OVER w near7
        FROM t WINDOW w AS (%1$s)"""
            .formatted(
                "ORDER BY timestamp_seconds(k * 3600) %s, id"
                    .formatted(pick(random, List.of("ASC", "DESC"))));
    Dataset<Row> alone = on(Sessions.flagsOff(), rows, sql);
    Dataset<Row> spread = on(spreading(), rows, sql);
    Answers.assertSame(Answers.of(spread), Answers.of(alone), sql);
    assertThat(Plans.named("SashSpread", alone)).isEmpty();
    assertThat(Plans.metric(Plans.named("SashSpread", spread).get(0), "numRanges"))
        .isGreaterThan(rows.size() > 100 ? 1 : 0);
  }

  @Example
  void groupsAndExcludeAreNotSpread() {
    for (String frame : List.of("GROUPS 1 PRECEDING", "ROWS UNBOUNDED PRECEDING EXCLUDE TIES")) {
      Dataset<Row> query =
          spreading()
              .sql("SELECT sum(id) OVER (ORDER BY id DIV 2 %s) FROM range(99)".formatted(frame));
      assertThat(Plans.named("SashSpread", query)).isEmpty();
      assertThat(Plans.extended(query)).contains("has GROUPS or EXCLUDE");
    }
  }

  private static SparkSession spreading() {
    return Sessions.with(
        Sessions.flagsOn(),
        Map.of("spark.sash.spread.minRows", "1", "spark.sql.shuffle.partitions", "5"));
  }

  private static Dataset<Row> on(SparkSession spark, List<Row> rows, String sql) {
    Tables.register(spark, rows);
    return spark.sql(sql);
  }

  private static List<Point> points(List<Row> rows, int column) {
    return rows.stream()
        .map(
            row ->
                new Point(
                    row.getInt(0),
                    (Integer) row.get(2),
                    row.get(column) instanceof Number number
                        ? (Double) number.doubleValue()
                        : null))
        .toList();
  }

  private static Double mean(List<Point> points, int[] frame, IntToDoubleFunction weight) {
    double sum = 0;
    double weights = 0;
    for (int row : frame) {
      if (points.get(row).value() != null) {
        sum += weight.applyAsDouble(row) * points.get(row).value();
        weights += weight.applyAsDouble(row);
      }
    }
    return weights == 0 ? null : sum / weights;
  }

  private static Double meanByTime(List<Point> points, int[] frame, int own, boolean descending) {
    Integer now = points.get(own).hour();
    return now == null
        ? null
        : mean(
            points,
            Arrays.stream(frame).filter(row -> points.get(row).hour() != null).toArray(),
            row -> Math.pow(descending ? 2 : 0.5, (now - points.get(row).hour()) / 5.0));
  }

  private static Double recursiveMean(List<Point> points, double alpha) {
    Double mean = null;
    double weight = 1;
    for (Point point : points) {
      weight *= 1 - alpha;
      if (point.value() != null) {
        mean =
            mean == null
                ? point.value()
                : (weight * mean + alpha * point.value()) / (weight + alpha);
        weight = 1;
      }
    }
    return mean;
  }

  private static Double interpolated(List<Point> points, int own, int maxGap) {
    Point point = points.get(own);
    if (point.value() != null || point.hour() == null) {
      return point.value();
    }
    Predicate<Point> known = each -> each.value() != null && each.hour() != null;
    Point from = points.stream().limit(own).filter(known).reduce((a, b) -> b).orElse(null);
    Point to = points.stream().skip(own).filter(known).findFirst().orElse(null);
    if (from == null || to == null || Math.abs(to.hour() - from.hour()) > maxGap) {
      return null;
    }
    double length = to.hour() - from.hour();
    double share = length == 0 ? 0.5 : (point.hour() - from.hour()) / length;
    return from.value() * (1 - share) + to.value() * share;
  }
}
