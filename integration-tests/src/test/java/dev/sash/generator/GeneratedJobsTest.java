package dev.sash.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whole random jobs around windows must give what Spark gives without Sash, in 24 MB of memory.
 * {@code bin/sash-fuzz} runs more of them, and on two executors.
 */
@Tag("own-jvm")
@Tag("slow")
class GeneratedJobsTest {
  private static final String MASTER = System.getProperty("sash.fuzz.master", "local[2]");
  private static final boolean ON_ONE_MACHINE = !MASTER.startsWith("local-cluster");

  /** A job takes seconds. These few cover what is asserted below, and most have found a fault. */
  private static final long[] USUAL = {4, 9, 10, 11, 15, 18, 34, 37, 41, 60, 168};

  /** From this many jobs on, chance cannot keep any of that out. */
  private static final int MANY = 300;

  private static final List<String> COVERED =
      List.of(
          "SashWindow",
          "SashSort",
          "SashExchange",
          "SashColumns",
          "SashTop",
          "SashSpread",
          "SashTotals",
          "taken by COLLECT",
          "taken by ITERATOR",
          "taken by RDD",
          "taken by FILES",
          "tight memory",
          "over 200 partitions");

  @TempDir Path folder;

  @BeforeAll
  static void startWithLittleMemory() {
    Sessions.builder()
        .master(MASTER)
        .config("spark.testing.memory", ON_ONE_MACHINE ? 40_000_000 : 20_000_000)
        .config("spark.testing.reservedMemory", 0)
        // A key is hot only if it has more than a core's share of the rows.
        .config("spark.default.parallelism", 4)
        .config("spark.locality.wait", 0)
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -Xss4m")
        .getOrCreate();
  }

  @Test
  void giveSparksAnswers() {
    JobComparison comparison = new JobComparison(folder);
    Map<String, Integer> faults = new TreeMap<>();
    Campaign campaign =
        Campaign.run(
            USUAL,
            seed -> {
              Job job = Job.of(new Dice(seed, Set.of()), ON_ONE_MACHINE);
              return comparison
                  .compare(job)
                  .map(
                      fault -> {
                        faults.merge(fault.kind(), 1, Integer::sum);
                        return "%n-- Seed %d: %s%n%s%n%s%n"
                            .formatted(seed, fault.kind(), job, fault.detail());
                      });
            });
    Map<String, Integer> counts = comparison.counts();
    campaign.finish("Faults: " + faults + ". Jobs: " + counts);
    if (Campaign.IS_USUAL || campaign.tried() >= MANY) {
      assertThat(counts.keySet()).containsAll(COVERED);
      assertThat(counts.get("same ROWS")).isGreaterThan(campaign.tried() * 2 / 3);
      assertThat(counts.get("same ORDER")).isGreaterThan(campaign.tried() / 8);
    }
  }
}
