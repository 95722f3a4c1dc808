package dev.sash.over;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many expressions and many sessions. */
@Tag("slow")
class ScaleTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 499})
  void fiveHundredExpressions(int frames) {
    List<String> functions =
        List.of("min", "sum", "stddev", "max", "avg", "count", "last", "bit_or");
    String calls =
        IntStream.range(0, 500)
            .mapToObj(
                call ->
                    "%s(v %% %d) OVER (ORDER BY id ROWS %d PRECEDING) near_%2$d"
                        .formatted(
                            functions.get(call % functions.size()), call + 1000, 4 + call % frames))
            .collect(joining(", "));
    String sql =
        "SELECT id, " + calls + " FROM (SELECT int(id) id, hash(id) v FROM range(0, 20, 1, 1))";
    // Interpreted, because Spark takes far longer to compile its own code for these than to run it.
    Dataset<Row> naive =
        Sessions.with(Sessions.withoutSash(), Map.of("spark.sql.codegen.factoryMode", "NO_CODEGEN"))
            .sql(sql);
    List<Row> expected = Answers.of(naive);
    Dataset<Row> sash =
        Sessions.with(Sessions.flagsOn(), Map.of("spark.sql.codegen.factoryMode", "CODEGEN_ONLY"))
            .sql(sql);

    Answers.assertSame(Answers.of(sash), expected, frames + " frames");
    assertThat(Plans.named("SashWindow", sash)).hasSize(1);
    assertThat(Plans.named("SashWindow", naive)).isEmpty();
  }

  @Test
  void concurrentSessionsKeepTheirOwnFlags() throws Exception {
    String frame =
        "SELECT sum(x) FROM (SELECT %s(hash(id) %% 99) OVER (ORDER BY id ROWS 9 PRECEDING) x"
            + " FROM range(0, 2000, 1, 1))";
    List<String> queries =
        List.of(
            frame.formatted("min"),
            frame.formatted("sum"),
            "SELECT sum(n * n) FROM (SELECT count(*) n FROM range(2000)"
                + " GROUP BY window(timestamp_seconds(id), '10 minutes', '1 minute'))");
    List<Row> expected =
        queries.stream().map(sql -> Sessions.withoutSash().sql(sql).first()).toList();
    List<Callable<Void>> users = new ArrayList<>();
    for (String flag : Sessions.FLAGS) {
      users.add(
          () -> {
            SparkSession spark = Sessions.with(Sessions.flagsOff(), Map.of(flag, "true"));
            for (int turn = 0; turn < 9; turn++) {
              int index = turn % queries.size();
              Dataset<Row> query = spark.sql(queries.get(index));
              assertThat(query.collectAsList()).containsExactly(expected.get(index));
              assertThat(Plans.executed(query).contains("Sash"))
                  .isEqualTo(flag.equals(Sessions.FLAGS.get(index)));
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(users.size());
    try {
      for (Future<Void> user : threads.invokeAll(users)) {
        user.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
