package dev.sash.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream.Event;
import dev.sash.pattern.GeneratedPattern;
import dev.sash.pattern.GeneratedPattern.Use;
import dev.sash.testing.Claims;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/**
 * Spark has no MATCH_RECOGNIZE, so random clauses must give the rows of a naive model, with any
 * flags and spills. {@code bin/sash-fuzz} runs more of them.
 */
class GeneratedPatternsTest {
  private long rows;

  @Test
  void giveTheModelsRows() {
    Campaign campaign = Campaign.run(LongStream.range(0, 24).toArray(), this::fault);
    campaign.finish(rows + " rows.");
    assertThat(rows).isGreaterThan(campaign.tried() - 2L);
  }

  private Optional<String> fault(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    GeneratedPattern pattern = new GeneratedPattern(random, Use.MODEL);
    List<Event> events = GeneratedPattern.events(random, 40);
    Optional<List<String>> expected = pattern.expected(events);
    if (expected.isEmpty()) {
      return Optional.empty();
    }
    SparkSession spark = random.nextInt(4) == 0 ? Sessions.flagsOff() : Sessions.flagsOn();
    spark.conf().set("spark.sql.adaptive.enabled", random.nextBoolean());
    spark
        .conf()
        .set(
            "spark.sql.windowExec.buffer.spill.threshold",
            random.nextBoolean() ? 1 : Integer.MAX_VALUE);
    spark
        .conf()
        .set(
            "spark.sql.codegen.factoryMode",
            random.nextInt(4) == 0 ? "NO_CODEGEN" : "CODEGEN_ONLY");
    spark
        .createDataFrame(
            events.stream().map(row -> RowFactory.create(row.k(), row.micros(), row.n())).toList(),
            StructType.fromDDL("k INT, micros BIGINT, n INT"))
        .selectExpr("k", "timestamp_micros(micros) ts", "micros DIV 60000000 minute_of", "n")
        .createOrReplaceTempView("events");
    Dataset<Row> query = spark.sql(pattern.sql());
    List<String> found = GeneratedPattern.lines(query.collectAsList());
    rows += found.size();
    if (!found.equals(expected.get())) {
      return Optional.of(
          "%nSeed %d: %s%nOnly the model gave %s, and only Sash %s.%n"
              .formatted(
                  seed,
                  pattern.sql(),
                  lacking(expected.get(), found),
                  lacking(found, expected.get())));
    }
    List<SparkPlan> operators = Plans.named("SashPattern", query);
    assertThat(operators).hasSize(1);
    return seed % 4 == 0 ? Claims.firstFalse(operators) : Optional.empty();
  }

  private static List<String> lacking(List<String> lines, List<String> others) {
    List<String> left = new ArrayList<>(others);
    return lines.stream().filter(line -> !left.remove(line)).limit(4).toList();
  }
}
