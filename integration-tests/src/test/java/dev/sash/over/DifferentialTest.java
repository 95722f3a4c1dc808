package dev.sash.over;

import static dev.sash.over.Tables.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.testing.Failures;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Sash against Spark's naive frame and its segment tree, on generated tables, frames and settings.
 */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
@Tag("slow")
class DifferentialTest {
  private static final boolean FROM_4_2 = SparkVersion.isAtLeast("4.2");
  private static final List<String> FLOATS = List.of("single", "dbl", "whole", "big");
  private static final List<String> MOMENTS =
      List.of("stddev", "stddev_pop", "variance", "var_pop", "skewness", "kurtosis");
  private static final List<String> PAIRS =
      List.of(
          "covar_pop",
          "covar_samp",
          "corr",
          "regr_count",
          "regr_avgx",
          "regr_avgy",
          "regr_r2",
          "regr_sxx",
          "regr_sxy",
          "regr_syy",
          "regr_slope",
          "regr_intercept");

  /** A call, with a # for OVER if that is not last, and whether regrouping may round it. */
  private record Function(String sql, boolean near) {}

  @Property(seed = "2", tries = 30)
  void minAndMaxOfEveryType(@ForAll long seed) {
    Random random = new Random(seed);
    check(
        random,
        Tables.ORDERABLE.stream()
            .map(column -> exact(pick(random, List.of("min", "max")), column))
            .toList());
  }

  @Property(seed = "3", tries = 16)
  void selections(@ForAll long seed) {
    Random random = new Random(seed);
    List<Function> functions =
        new ArrayList<>(List.of(exact("bool_and", "bool"), exact("bool_or", "bool")));
    for (int round = 0; round < 3; round++) {
      for (String name : List.of("min_by", "max_by")) {
        functions.add(
            exact(name, pick(random, Tables.ORDERABLE) + ", " + pick(random, Tables.ORDERABLE)));
      }
      for (String name : List.of("first", "last")) {
        functions.add(exact(name, pick(random, Tables.ORDERABLE) + ", " + (round > 0)));
      }
    }
    check(random, functions);
  }

  @Property(seed = "5", tries = 16)
  void exactAggregates(@ForAll long seed) {
    Random random = new Random(seed);
    List<Function> functions =
        new ArrayList<>(
            List.of(exact("count", "*"), exact("count", "str, m"), exact("count_if", "bool")));
    for (String name : List.of("bit_and", "bit_or", "bit_xor")) {
      functions.add(exact(name, pick(random, List.of("tiny", "small", "whole", "big"))));
    }
    for (String column : Tables.EXACT_NUMBERS) {
      functions.add(exact(pick(random, List.of("sum", "try_sum")), column));
      functions.add(exact(pick(random, List.of("avg", "try_avg")), column));
    }
    check(random, functions);
  }

  @Property(seed = "7", tries = 16)
  void floatingPointAggregates(@ForAll long seed) {
    Random random = new Random(seed);
    List<Function> functions = new ArrayList<>();
    for (String name : List.of("sum", "try_sum", "avg", "try_avg")) {
      functions.add(new Function(name + "(" + pick(random, List.of("single", "dbl")) + ")", true));
    }
    MOMENTS.forEach(
        name -> functions.add(new Function(name + "(" + pick(random, FLOATS) + ")", true)));
    PAIRS.forEach(
        name ->
            functions.add(
                new Function(name + pick(random, List.of("(dbl, other)", "(other, dbl)")), true)));
    check(random, functions);
  }

  @Property(seed = "11", tries = 10)
  void percentiles(@ForAll long seed) {
    Random random = new Random(seed);
    // Which of two zeros Spark returns depends on the order of its hash table.
    List<String> columns = List.of("tiny", "big", "dbl + 0", "cents", "huge", "months", "span");
    check(
        random,
        columns.stream()
            .map(
                column ->
                    exact(
                        "percentile",
                        column + ", " + pick(random, List.of("0.5", "0.37", "array(0, 0.9, 1)"))))
            .toList());
  }

  /** Hashes stand for collections, and they depend on the order of the elements too. */
  @Property(seed = "17", tries = 14)
  void collectionsAndSketches(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> plain =
        Tables.ORDERABLE.stream().filter(name -> !name.matches("lcase|accent|rec")).toList();
    List<String> numbers =
        List.of("tiny", "big", "nanvl(single, 1F) + 0F", "cents", "huge", "dt", "ts", "span");
    List<String> calls =
        new ArrayList<>(
            List.of(
                "hash(collect_list(%s) #)".formatted(pick(random, Tables.ORDERABLE)),
                "hash(collect_set(%s) #)".formatted(pick(random, List.of("whole", "str", "dt"))),
                "hash(sort_array(collect_set(%s) #))".formatted(pick(random, plain)),
                "size(collect_set(%s) #)".formatted(pick(random, plain)),
                "hash(listagg(str, '-') #)",
                "approx_count_distinct(%s)".formatted(pick(random, Tables.ORDERABLE)),
                "approx_count_distinct(id, 0.3)",
                "percentile_approx(%s, 0.5)".formatted(pick(random, numbers)),
                "percentile_approx(%s, array(0, 0.31, 1))".formatted(pick(random, numbers)),
                "mode(%s, true)".formatted(pick(random, List.of("bool", "dbl + 0", "str", "huge"))),
                "mode() WITHIN GROUP (ORDER BY %s DESC)".formatted(pick(random, numbers))));
    if (FROM_4_2) {
      calls.add("max_by(%s, hash(id), 3)".formatted(pick(random, Tables.ORDERABLE)));
      calls.add("min_by(id, IF(m > 9, string(id), NULL), 40)");
      calls.add("size(collect_set(tiny) RESPECT NULLS #)");
      calls.add("hash(string(collect_list(dbl) RESPECT NULLS #))");
    }
    check(
        random,
        calls.stream().filter(SparkVersion::accepts).map(sql -> new Function(sql, false)).toList());
  }

  private static Function exact(String name, String arguments) {
    return new Function(name + "(" + arguments + ")", false);
  }

  private static void check(Random random, List<Function> functions) {
    List<Row> rows = Tables.rows(random);
    Windows windows = new Windows(random);
    List<String> columns = columns(random, functions);
    String frames =
        IntStream.range(0, 3)
            .mapToObj(index -> "w%d AS (%s %s)".formatted(index, windows.spec(), windows.frame()))
            .collect(Collectors.joining(", "));
    String from =
        "FROM %s WINDOW w AS (%s), %s".formatted(windows.source(), windows.spec(), frames);
    Map<String, String> settings = new TreeMap<>();
    settings.put("spark.sql.ansi.enabled", Boolean.toString(random.nextBoolean()));
    settings.put("spark.sql.adaptive.enabled", Boolean.toString(random.nextBoolean()));
    settings.put("spark.sql.session.timeZone", pick(random, List.of("UTC", "Europe/Berlin")));
    settings.put("spark.sql.codegen.maxFields", "300");
    if (!windows.spec().contains("PARTITION BY")) {
      settings.putAll(Sessions.STABLE_SORT);
    }
    Map<String, String> sashOnly = new TreeMap<>();
    sashOnly.put("spark.sql.codegen.wholeStage", Boolean.toString(random.nextInt(4) > 0));
    sashOnly.put(
        "spark.sql.codegen.factoryMode", random.nextInt(6) == 0 ? "NO_CODEGEN" : "CODEGEN_ONLY");
    boolean spills = random.nextInt(3) == 0;
    if (spills) {
      sashOnly.put("spark.sql.windowExec.buffer.spill.threshold", "23");
    }
    // The tree's moments stray from the naive ones, which are the specification.
    boolean withTree = functions.stream().noneMatch(Function::near) && random.nextBoolean();
    new Trial(rows, from, settings, sashOnly, spills, withTree).compare(columns);
  }

  private record Trial(
      List<Row> rows,
      String from,
      Map<String, String> settings,
      Map<String, String> sashOnly,
      boolean spills,
      boolean withTree) {
    /** Where Spark fails, so must Sash, and each half of the columns is then compared alone. */
    void compare(List<String> columns) {
      String sql = "SELECT id, %s %s".formatted(String.join(", ", columns), from);
      String context = sql + " with " + settings + sashOnly;
      Dataset<Row> naive = on(Sessions.with(Sessions.withoutSash(), settings), rows, sql);
      Dataset<Row> sash =
          on(Sessions.with(Sessions.with(Sessions.flagsOn(), settings), sashOnly), rows, sql);
      List<Row> expected;
      try {
        expected = Answers.of(naive);
      } catch (Exception failure) {
        // Under ANSI, the correlation of a constant divides by zero.
        Throwable cause = Failures.ofTask(failure);
        assertThat(cause).as(context).isInstanceOf(ArithmeticException.class);
        assertThat(Failures.ofTask(catchThrowable(sash::collect)))
            .as(context)
            .hasMessage(cause.getMessage());
        assertOperators(sash, naive, context);
        if (columns.size() > 1) {
          compare(columns.subList(0, columns.size() / 2));
          compare(columns.subList(columns.size() / 2, columns.size()));
        }
        return;
      }
      List<Row> actual = Answers.of(sash);
      assertOperators(sash, naive, context);
      assertThat(Plans.metric(Plans.named("SashWindow", sash).get(0), "spillSize") > 0)
          .isEqualTo(spills && rows.size() > 100);
      Answers.assertSame(actual, expected, context);
      if (withTree) {
        SparkSession spark = Sessions.with(Sessions.withoutSash(), settings);
        spark.conf().set("spark.sql.window.segmentTree.enabled", "true");
        spark.conf().set("spark.sql.window.segmentTree.minPartitionRows", "1");
        Dataset<Row> tree = on(spark, rows, sql);
        Answers.assertSame(actual, Answers.of(tree), "the segment tree's " + context);
        assertOperators(sash, tree, context);
      }
    }
  }

  private static void assertOperators(Dataset<Row> sash, Dataset<Row> baseline, String context) {
    assertThat(Plans.named("SashWindow", baseline)).as(context).isEmpty();
    assertThat(Plans.named("Window", sash)).as(context).isEmpty();
    assertThat(Plans.named("SashWindow", sash)).as(context).isNotEmpty();
  }

  private static Dataset<Row> on(SparkSession spark, List<Row> rows, String sql) {
    Tables.register(spark, rows);
    return spark.sql(sql);
  }

  /** Spreads the functions over three frames, beside ranks and offsets. */
  private static List<String> columns(Random random, List<Function> functions) {
    List<String> columns = new ArrayList<>();
    // Spark takes FILTER in a window from 4.2, and its segment tree takes no frame that has one.
    boolean filters = random.nextInt(3) == 0 && FROM_4_2;
    for (Function function : functions) {
      String filter = filters && random.nextBoolean() ? "FILTER (WHERE m > 15) " : "";
      String call = function.sql().contains("#") ? function.sql() : function.sql() + " #";
      columns.add(
          "%s AS %s_%d"
              .formatted(
                  call.replaceFirst("(RESPECT NULLS )?#", filter + "$1OVER w" + random.nextInt(3)),
                  function.near() ? "near" : "exact",
                  columns.size()));
    }
    columns.add(pick(random, List.of("rank()", "dense_rank()", "row_number()")) + " OVER w");
    if (random.nextBoolean()) {
      List<String> shares = List.of("percent_rank()", "cume_dist()", "ntile(7)", "ntile(400)");
      columns.add(pick(random, shares) + " OVER w");
    }
    columns.add(
        "nth_value(%s, %d) %s NULLS OVER w%d"
            .formatted(
                pick(random, Tables.ORDERABLE),
                pick(random, List.of(1, 2, 9)),
                pick(random, List.of("IGNORE", "RESPECT")),
                random.nextInt(3)));
    for (String name : List.of("lag", "lead")) {
      String column = pick(random, Tables.ORDERABLE);
      columns.add(
          "%s(%s, %d%s) %s NULLS OVER w"
              .formatted(
                  name,
                  column,
                  pick(random, List.of(0, 1, 1, 2, 5, -3, 600)),
                  // Spark 3.5 fails on a default that is a column.
                  random.nextBoolean() && SparkVersion.isAtLeast("4.0") ? ", " + column : "",
                  pick(random, List.of("IGNORE", "RESPECT"))));
    }
    return columns;
  }
}
