package dev.sash.generator;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;

/** Tries seed after seed, within the limits that {@code bin/sash-fuzz} sets as properties. */
final class Campaign {
  private static final Long FIRST_SEED = Long.getLong("sash.fuzz.seed");
  private static final Long COUNT = Long.getLong("sash.fuzz.queries");
  private static final Long SECONDS = Long.getLong("sash.fuzz.seconds");
  private static final int MOST_FAULTS = Integer.getInteger("sash.fuzz.faults", 1);

  /** Whether it tries the seeds that every build tries. */
  static final boolean IS_USUAL = FIRST_SEED == null && COUNT == null && SECONDS == null;

  private final List<Long> failed = new ArrayList<>();
  private final StringBuilder reports = new StringBuilder();
  private int tried;

  private Campaign() {}

  /**
   * @param usual the seeds to try when no property is set
   * @param trial gives the report of a seed's fault
   */
  static Campaign run(long[] usual, LongFunction<Optional<String>> trial) {
    long first = requireNonNullElse(FIRST_SEED, 0L);
    long most = requireNonNullElse(COUNT, SECONDS == null ? usual.length : Long.MAX_VALUE);
    long nanoseconds = TimeUnit.SECONDS.toNanos(requireNonNullElse(SECONDS, Long.MAX_VALUE));
    long start = System.nanoTime();
    Campaign campaign = new Campaign();
    for (;
        campaign.tried < most
            && campaign.failed.size() < MOST_FAULTS
            && System.nanoTime() - start < nanoseconds;
        campaign.tried++) {
      long seed = IS_USUAL ? usual[campaign.tried] : first + campaign.tried;
      trial
          .apply(seed)
          .ifPresent(
              report -> {
                System.out.println("Seed " + seed + " has a fault.");
                campaign.failed.add(seed);
                campaign.reports.append(report);
              });
    }
    return campaign;
  }

  int tried() {
    return tried;
  }

  /** Prints the faults and the counts, and fails if there was a fault. */
  void finish(String counts) {
    System.out.printf(
        "%s%nTried %d seeds, with %d faults. %s%n", reports, tried, failed.size(), counts);
    assertThat(failed).as("the seeds of the faults above").isEmpty();
  }
}
