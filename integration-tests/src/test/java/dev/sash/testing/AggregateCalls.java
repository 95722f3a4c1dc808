package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * A call of every aggregate function in Spark's registry, over the view that {@link #register}
 * makes. They are found at run time, and a function that no arguments here suit fails the test.
 */
public final class AggregateCalls {
  /**
   * One call.
   *
   * @param reader makes comparable text of its result, whatever the order of merges or the rounding
   */
  public record Call(String name, String sql, String reader) {
    /** The comparable result of the call followed by a clause, such as OVER or FILTER. */
    public String read(String clause) {
      return reader.formatted(sql + " " + clause);
    }

    public String read() {
      return read("");
    }
  }

  public static final String VIEW = "aggregated";
  public static final int ROWS = 24;

  /** These aggregate no rows: they belong to ROLLUP and to metric views. */
  private static final Set<String> NO_AGGREGATES = Set.of("grouping", "grouping_id", "measure");

  /** Each function gets the first of these that it takes. */
  private static final List<String> ARGUMENTS =
      List.of(
          "(n)",
          "(b)",
          "(d, id)",
          "(d, 0.4)",
          "(d, 30)",
          "(n, d)",
          "(n, 0.1D, 0.9D, 1)",
          "(v)",
          "(float(d))",
          "(parse_json(string(n)))",
          "(0.4) WITHIN GROUP (ORDER BY d)");

  /** Forms that have a buffer of another kind, where this Spark has them. */
  private static final List<String> VARIANTS =
      List.of(
          "max(s)",
          "min(c)",
          "first(c, true)",
          "max(named_struct('c', c, 'n', n))",
          "min_by(c, id)",
          "max_by(s, id, 3)",
          "sum(CAST(d AS DECIMAL(30, 2)))",
          "avg(CAST(d AS DECIMAL(6, 2)))",
          "collect_list(s)",
          "collect_set(s)",
          "mode(s, true)",
          "approx_count_distinct(c)",
          "percentile(d, array(0.2, 0.7))",
          "listagg(s, '-') WITHIN GROUP (ORDER BY id DESC)",
          "listagg(s) WITHIN GROUP (ORDER BY s)");

  private static final String TEXT = "CAST(%s AS STRING)";

  /** The sketch that a function combines is made by the function of this name. */
  private static final Map<String, String> MAKERS =
      Map.of(
          "_(union|intersection|merge)_", "_sketch_",
          "_combine$", "_accumulate",
          "^bitmap_(or|and)_", "bitmap_construct_");

  /** The bytes of these sketches depend on how they were merged. */
  private static final Map<String, String> SKETCH_READERS =
      Map.of(
          "hll_.*",
          "hll_sketch_estimate(%s)",
          "theta_.*",
          "theta_sketch_estimate(%s)",
          "tuple_.*_(\\w+)",
          "tuple_sketch_estimate_$1(%s)",
          "kll_.*_(\\w+)",
          "kll_sketch_get_n_$1(%s)",
          "approx_top_k_.*",
          "sort_array(approx_top_k_estimate(%s, 20))",
          "approx_top_k|collect_set",
          "sort_array(%s)",
          "histogram_numeric",
          "array_distinct((%s).x)");

  private static List<Call> calls;
  private static List<Row> rows;
  private static StructType schema;

  private AggregateCalls() {}

  public static synchronized List<Call> all() {
    if (calls == null) {
      discover();
    }
    return calls;
  }

  /**
   * Makes the view, in one partition and in the order of its unique column id. The other columns
   * have nulls and repeats, and one value of n is the most frequent.
   */
  public static synchronized Dataset<Row> register(SparkSession spark) {
    all();
    Dataset<Row> table = spark.createDataFrame(rows, schema);
    spark.conf().set("spark.sql.leafNodeDefaultParallelism", 1);
    table.createOrReplaceTempView(VIEW);
    return table;
  }

  private static void discover() {
    Option<SparkSession> active = SparkSession.getActiveSession();
    SparkSession spark = Sessions.flagsOff();
    spark
        .sql(
            """
            SELECT int(id) id, int(CASE WHEN id %% 7 = 3 THEN NULL WHEN id %% 2 = 0 THEN 5 ELSE id %% 9 END) n,
                   double(nullif(id * id %% 13, 4)) / 4 d, n > 2 b, repeat(string(n), 1 + n * 2) s,
                   concat('Key', 100000 + n) COLLATE UTF8_LCASE c, array(float(id), 1F) v
            FROM range(%d)"""
                .formatted(ROWS))
        .createOrReplaceTempView(VIEW);
    List<String> names = names();
    Map<String, Call> found = new TreeMap<>();
    List<String> columns = new ArrayList<>(List.of("*"));
    for (String name : names) {
      if (maker(name).isEmpty()) {
        found.put(name, firstThatFits(spark, name, ARGUMENTS));
      }
    }
    for (String maker : names.stream().flatMap(name -> maker(name).stream()).distinct().toList()) {
      columns.add(
          "%s OVER (ORDER BY id ROWS 2 PRECEDING) %s".formatted(found.get(maker).sql, maker));
    }
    Dataset<Row> table = spark.table(VIEW).selectExpr(columns.toArray(String[]::new)).sort("id");
    rows = table.collectAsList();
    schema = table.schema();
    spark.createDataFrame(rows, schema).createOrReplaceTempView(VIEW);
    for (String name : names) {
      maker(name)
          .ifPresent(
              maker -> found.put(name, firstThatFits(spark, name, List.of("(" + maker + ")"))));
    }
    Stream<Call> variants =
        VARIANTS.stream()
            .flatMap(sql -> call(spark, sql.substring(0, sql.indexOf('(')), sql).stream());
    calls = Stream.concat(found.values().stream(), variants).toList();
    Scala.optional(active).ifPresent(SparkSession::setActiveSession);
  }

  private static List<String> names() {
    var registry = FunctionRegistry.builtin();
    return Scala.list(registry.listFunction()).stream()
        .filter(name -> isAggregate(registry.lookupFunction(name).get()))
        .map(FunctionIdentifier::funcName)
        .filter(name -> !NO_AGGREGATES.contains(name) && !name.startsWith("sash_"))
        .sorted()
        .toList();
  }

  private static boolean isAggregate(ExpressionInfo function) {
    if (function.getGroup().equals("agg_funcs")) {
      return true;
    }
    try {
      Class<?> type = Class.forName(function.getClassName());
      return AggregateFunction.class.isAssignableFrom(type)
          && !AggregateWindowFunction.class.isAssignableFrom(type);
    } catch (ClassNotFoundException unnamed) {
      return false;
    }
  }

  private static Optional<String> maker(String name) {
    return MAKERS.entrySet().stream()
        .map(rule -> name.replaceFirst(rule.getKey(), rule.getValue()))
        .filter(maker -> !maker.equals(name))
        .findAny();
  }

  private static Call firstThatFits(SparkSession spark, String name, List<String> arguments) {
    return arguments.stream()
        .map(each -> call(spark, name, name + each))
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(() -> new AssertionError("Add arguments that suit " + name));
  }

  private static Optional<Call> call(SparkSession spark, String name, String sql) {
    DataType type;
    try {
      type = spark.sql("SELECT %s FROM %s".formatted(sql, VIEW)).schema().fields()[0].dataType();
    } catch (Exception refusal) {
      assertThat(refusal).isInstanceOf(AnalysisException.class);
      return Optional.empty();
    }
    String reader =
        SKETCH_READERS.entrySet().stream()
            .filter(rule -> name.matches(rule.getKey()))
            .map(rule -> name.replaceFirst(rule.getKey(), rule.getValue()))
            .findAny()
            .orElse(
                type instanceof DoubleType
                    ? "round(%s, 7) + 0"
                    : type instanceof BinaryType ? "hex(%s)" : "%s");
    return Optional.of(new Call(name, sql, TEXT.formatted(reader)));
  }
}
