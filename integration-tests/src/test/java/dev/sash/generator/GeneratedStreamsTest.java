package dev.sash.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.generator.StreamComparison.Fault;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random streams must give the table's rows, whatever the micro-batches, the disorder and the
 * restarts. {@code bin/sash-fuzz} runs more of them.
 */
@Tag("slow")
class GeneratedStreamsTest {
  private static final long FIRST_SEED = Long.getLong("sash.fuzz.seed", 0);

  /** No stream starts after this long. Zero sets no limit. */
  private static final long SECONDS = Long.getLong("sash.fuzz.seconds", 0);

  private static final int STREAMS =
      Integer.getInteger("sash.fuzz.streams", SECONDS > 0 ? Integer.MAX_VALUE : 4);

  /** The run stops at this many. Set to anything but a number, it never does. */
  private static final int MOST_FAULTS =
      Integer.getInteger(
          "sash.fuzz.faults",
          System.getProperty("sash.fuzz.faults") == null ? 1 : Integer.MAX_VALUE);

  /** One seed in so many is a window of many calls, one a changing query, and the rest chains. */
  private static final int CALLS_EVERY = 4;

  private final Map<String, Integer> operators = new TreeMap<>();
  private long rows;

  @Test
  void giveTheTablesRows(@TempDir Path folder) throws Exception {
    Instant deadline = SECONDS > 0 ? Instant.now().plusSeconds(SECONDS) : Instant.MAX;
    Map<Long, String> faults = new LinkedHashMap<>();
    int streams = 0;
    while (streams < STREAMS && faults.size() < MOST_FAULTS && Instant.now().isBefore(deadline)) {
      long seed = FIRST_SEED + streams++;
      Path own = folder.resolve(String.valueOf(seed));
      Optional<Fault> fault =
          switch (Math.floorMod(seed, CALLS_EVERY)) {
            case 0 -> run("OVER with many calls", () -> StreamCalls.assertTheTablesRows(seed, own));
            case 2 -> run("OVER with changes", () -> StreamChanges.assertTheTablesRows(seed, own));
            default -> runChain(seed, own);
          };
      if (fault.isPresent()) {
        faults.put(seed, fault.get().kind());
        System.out.printf(
            "%n-- Stream %d: %s%n%s%n", seed, fault.get().kind(), fault.get().detail());
      }
      FileUtils.deleteQuietly(own.toFile());
    }
    System.out.printf(
        "%d streams from seed %d, %d rows, %d faults. Operators: %s. Faults by seed: %s%n",
        streams, FIRST_SEED, rows, faults.size(), operators, faults);
    assertThat(faults).as("the faults above, by seed").isEmpty();
    if (streams > 1) {
      assertThat(rows).isPositive();
    }
  }

  private Optional<Fault> runChain(long seed, Path folder) throws Exception {
    StreamChain chain = StreamChain.of(new Dice(seed, Set.of()), new Random(seed));
    chain.steps().forEach(step -> operators.merge(step.kind().name(), 1, Integer::sum));
    StreamComparison comparison = new StreamComparison(chain);
    Optional<Fault> fault = comparison.run(folder);
    rows += comparison.rows();
    return fault;
  }

  private Optional<Fault> run(String name, Callable<Integer> stream) {
    operators.merge(name, 1, Integer::sum);
    try {
      rows += stream.call();
      return Optional.empty();
    } catch (Exception | AssertionError failure) {
      Throwable cause = ExceptionUtils.getRootCause(failure);
      String kind =
          cause instanceof AssertionError ? "wrong rows" : cause.getClass().getSimpleName();
      return Optional.of(new Fault(kind, String.valueOf(cause.getMessage())));
    }
  }
}
