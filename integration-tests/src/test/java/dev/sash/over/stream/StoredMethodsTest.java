package dev.sash.over.stream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import dev.sash.over.ModularProduct;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A function gains a better method, as it may in a new release. */
class StoredMethodsTest {
  private static final String QUERY =
      """
      SELECT n, modular_product(bigint(n + 2)) OVER w, sum(n) OVER w FROM events
      WINDOW w AS (PARTITION BY k ORDER BY ts ROWS 40 PRECEDING)""";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"false, RESCAN", "true, BLOCKS"})
  void aResumedStreamKeepsItsMethod(boolean hadRow, String method) throws Exception {
    try (EventStream stream = new EventStream(folder, "0 seconds")) {
      ModularProduct.register(stream.spark, hadRow);
      stream.start(QUERY);
      stream.process(events(0, 60));

      ModularProduct.register(stream.spark, true);
      stream.start(QUERY);
      stream.process(events(60, 121));

      assertThat(
              new ObjectMapper()
                  .readTree(stream.checkpoint.resolve("sash/over-windows.json").toFile())
                  .findValuesAsText("method"))
          .containsExactly(method, "BLOCKS");
      Replay.assertWindows(stream, 1);
      Replay.asTable(stream);
      SparkSession baseline =
          ModularProduct.register(Sessions.withoutSashLike(stream.spark), false);
      List<Row> expected = baseline.sql(QUERY).where("n < 120").collectAsList();
      assertThat(Replay.lines(stream.output())).hasSize(120).isEqualTo(Replay.lines(expected));
    }
  }

  @Test
  void aCallThatItsStoredMethodCannotTakeStartsAgainFromTheRows() throws Exception {
    try (EventStream stream = new EventStream(folder, "0 seconds")) {
      ModularProduct.register(stream.spark, true);
      stream.start(QUERY);
      stream.process(events(0, 3));

      ModularProduct.register(stream.spark, false);
      stream.start(QUERY);
      stream.process(events(3, 9));

      Replay.asTable(stream);
      SparkSession baseline =
          ModularProduct.register(Sessions.withoutSashLike(stream.spark), false);
      assertThat(Replay.lines(stream.output()))
          .isEqualTo(Replay.lines(baseline.sql(QUERY).where("n < 8").collectAsList()));
    }
  }

  private static Event[] events(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(n -> Event.at(1 + n, 0, "name", n))
        .toArray(Event[]::new);
  }
}
