package dev.sash.over;

import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.testing.AggregateCalls;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.expressions.Aggregator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every function that Spark has for a window runs on Sash, and this lists what does not. */
class EveryFunctionTest {
  private static final List<String> WINDOW_CALLS =
      List.of(
          "cume_dist()",
          "dense_rank()",
          "lag(n)",
          "lead(s, 2)",
          "nth_value(c, 2)",
          "ntile(5)",
          "percent_rank()",
          "rank()",
          "row_number()");

  /** Spark refuses these over an ordered frame. {@link DistinctAndMedianTest} has them. */
  private static final String REFUSED = "median.*|.*WITHIN GROUP.*";

  @ParameterizedTest
  @ValueSource(
      strings = {"ORDER BY id ROWS 4 PRECEDING", "ORDER BY id DIV 2", "PARTITION BY id % 2"})
  void everyAggregateInTheRegistry(String window) {
    check(selectAll(window));
  }

  @Test
  void theNaiveAlgorithmTakesThemAll() {
    String select = selectAll("ORDER BY id ROWS BETWEEN 1 PRECEDING AND 5 FOLLOWING");
    Dataset<Row> naive = on(NaiveFrames.forcedIn(Sessions.flagsOff()), select);
    Answers.assertSame(Answers.of(naive), Answers.of(on(Sessions.withoutSash(), select)), "naive");
    assertThat(Plans.named("Window", naive)).isEmpty();
    assertThat(Plans.last(naive)).contains(": naive").doesNotContain("two stacks", "deque");
  }

  private static String selectAll(String window) {
    String columns =
        AggregateCalls.all().stream()
            .filter(call -> window.startsWith("PARTITION") || !call.sql().matches(REFUSED))
            .map(call -> call.read("OVER w"))
            .collect(Collectors.joining(", "));
    return "%s FROM %s WINDOW w AS (%s)".formatted(columns, AggregateCalls.VIEW, window);
  }

  @Test
  void everyWindowFunctionInTheRegistry() {
    var registry = FunctionRegistry.builtin();
    List<String> names =
        Scala.list(registry.listFunction()).stream()
            .filter(name -> registry.lookupFunction(name).get().getGroup().equals("window_funcs"))
            .map(FunctionIdentifier::funcName)
            // Before 4.2, Sash's own functions are in this registry too.
            .filter(name -> !name.startsWith("sash_"))
            .toList();
    List<String> calls = new ArrayList<>(WINDOW_CALLS);
    if (names.contains("counter_diff")) {
      calls.add("counter_diff(id)");
    }
    assertThat(calls)
        .map(call -> call.replaceFirst("\\(.*", ""))
        .containsExactlyInAnyOrderElementsOf(names);
    check(
        "%s OVER w FROM %s WINDOW w AS (PARTITION BY b ORDER BY d)"
            .formatted(String.join(" OVER w, ", calls), AggregateCalls.VIEW));
  }

  /** The function counts its own calls, so only Spark's very sequence of them gives its answers. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2 PRECEDING",
        "UNBOUNDED PRECEDING",
        "BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING"
      })
  void aUsersAggregatorIsCalledJustAsSparkCallsIt(String frame) {
    check(
        "numbered(s) OVER (ORDER BY id DIV 3 RANGE %s) FROM %s"
            .formatted(frame, AggregateCalls.VIEW));
  }

  @Test
  void equalCallsAreEvaluatedOnce() {
    SparkSession spark = Sessions.flagsOn();
    Dataset<Row> query =
        spark.sql(
            """
            SELECT sum(id) OVER w, SUM(r.id) OVER w + 1, sum(id + 1) OVER w
            FROM range(3) r WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)""");
    assertThat(query.collectAsList())
        .map(Row::toString)
        .containsExactly("[0,1,1]", "[1,2,3]", "[3,4,5]");
    assertThat(Plans.last(query).split("exact sum", -1)).hasSize(3);
  }

  /** Python's window functions are left too. {@code PythonIT} runs one. */
  @Test
  void whatIsLeftToSpark() {
    Dataset<Row> query =
        Sessions.flagsOn().sql("SELECT lead(id, -2147483648) OVER (ORDER BY id) FROM range(3)");
    assertThat(Plans.named("Window", query)).hasSize(1);
    assertThat(Plans.extended(query)).contains("does not support the bounds of its frame");
  }

  private static void check(String select) {
    Dataset<Row> naive = on(Sessions.withoutSash(), select);
    Dataset<Row> sash = on(Sessions.flagsOn(), select);
    Answers.assertSame(Answers.of(sash), Answers.of(naive), "the query of all");
    assertThat(Plans.named("SashWindow", naive)).isEmpty();
    assertThat(Plans.named("SashWindow", sash)).isNotEmpty();
    assertThat(Plans.named("Window", sash)).isEmpty();
  }

  private static Dataset<Row> on(SparkSession spark, String select) {
    AggregateCalls.register(spark);
    spark.conf().set("spark.sql.ansi.enabled", false);
    spark.udf().register("numbered", udaf(new Numbered(), Encoders.STRING()).asNondeterministic());
    return spark.sql("SELECT id, " + select);
  }

  /** Joins the values, each with the number of rows that this instance has seen. */
  public static final class Numbered extends Aggregator<String, String, String> {
    private static final long serialVersionUID = 1L;
    private int seen;

    @Override
    public String zero() {
      return "";
    }

    @Override
    public String reduce(String joined, String text) {
      return joined + seen++ + text;
    }

    @Override
    public String merge(String left, String right) {
      return left + right;
    }

    @Override
    public String finish(String joined) {
      return joined;
    }

    @Override
    public Encoder<String> bufferEncoder() {
      return Encoders.STRING();
    }

    @Override
    public Encoder<String> outputEncoder() {
      return Encoders.STRING();
    }
  }
}
