package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.pattern.GeneratedPattern;
import dev.sash.pattern.GeneratedPattern.Use;
import dev.sash.testing.Sessions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated uses of MATCH_RECOGNIZE must give the rows that Trino 435 gives for the same text. */
@Tag("trino")
class TrinoIT {
  private static final long FIRST_SEED = Long.getLong("sash.fuzz.seed", 0);
  private static final int QUERIES = Integer.getInteger("sash.fuzz.queries", 500);

  @Test
  void patternsGiveTrinosRows() throws Exception {
    List<String> queries =
        LongStream.range(FIRST_SEED, FIRST_SEED + QUERIES).mapToObj(TrinoIT::query).toList();
    Deployment deployment = new Deployment("trino");
    Path answers = deployment.folder().resolve("answers.txt");
    deployment
        .command(Deployment.ROOT.resolve("bin/run-trino"))
        .with(Files.write(deployment.folder().resolve("queries.sql"), queries), answers)
        .output();

    List<String> trinos =
        Files.readAllLines(answers).stream()
            .map(line -> line.substring(line.indexOf('\t') + 1))
            .toList();
    assertThat(trinos.stream().filter(rows -> rows.contains(";"))).hasSizeGreaterThan(QUERIES / 2);
    SparkSession spark = Sessions.flagsOn();
    SoftAssertions.assertSoftly(
        softly -> {
          for (int index = 0; index < QUERIES; index++) {
            String rows =
                String.join(
                    ";", GeneratedPattern.lines(spark.sql(queries.get(index)).collectAsList()));
            softly
                .assertThat(rows)
                .as("seed %d: %s", FIRST_SEED + index, queries.get(index))
                .isEqualTo(trinos.get(index));
          }
        });
  }

  static String query(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    String clause = new GeneratedPattern(random, Use.TRINO).sql().replace('\n', ' ');
    return "WITH events AS (SELECT k, minute_of, 2 * minute_of AS ts, n FROM %s) %s"
        .formatted(GeneratedPattern.values(GeneratedPattern.events(random, 8)), clause);
  }
}
