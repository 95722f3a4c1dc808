package dev.sash.custom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Open windows whose aggregates are far larger than the task's memory. */
@Tag("own-jvm")
@Tag("slow")
class OpenWindowMemoryTest {
  @Test
  void aggregatesSpillWhenTheTaskHasNoRoom() throws IOException {
    try (SparkSession spark =
        Sessions.builder()
            .config("spark.testing.memory", 32 << 20)
            .config("spark.testing.reservedMemory", 0)
            .getOrCreate()) {
      Fixtures.define(spark, "counted", Fixtures.COUNT);
      // Together, the 200 windows that are open at once have 800 MB of strings.
      Dataset<Row> windows =
          spark.sql(
              """
              SELECT min(id), size(collect_list(text)), count(DISTINCT text), int(collect_list(text)[3999])
              FROM (SELECT id, timestamp_seconds(id) ts, lpad(id, 1000, '0') text FROM range(4400))
              GROUP BY counted(4000, 20)""");

      assertThat(Fixtures.lines(windows))
          .containsExactlyElementsOf(
              IntStream.rangeClosed(0, 20)
                  .mapToObj(window -> "%d|4000|4000|%d".formatted(20 * window, 20 * window + 3999))
                  .toList());
      assertThat(Plans.metric(Plans.named("SashWindowFunction", windows).get(0), "spillSize"))
          .isPositive();
    }
  }
}
