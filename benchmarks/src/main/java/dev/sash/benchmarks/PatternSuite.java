package dev.sash.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** MATCH_RECOGNIZE beside the cheapest window on the same keys, and beside Trino. */
final class PatternSuite implements Suite {
  private static final Engine SASH = Engine.SASH.atDefaults();

  /** As many rows and keys as the flights have, in no order. Both engines read this text. */
  private static final String GENERATED =
      "(SELECT id % 229 AS origin, id * 7919 % 3000017 AS date, id * id % 1000003 % 300 AS delay FROM NUMBERS)";

  @Override
  public String name() {
    return "patterns";
  }

  @Override
  public void run(Bench bench) {
    Job floor = bench.job("pattern-floor", SASH);
    List<Job> patterns =
        Stream.of("pattern-dip", "pattern-sessions", "pattern-never")
            .map(name -> bench.job(Workloads.get(name), SASH))
            .toList();
    bench.timeInTurns(Stream.concat(Stream.of(floor), patterns.stream()).toArray(Job[]::new));
    patterns.forEach(pattern -> bench.within(pattern, floor, 2));

    Job small = inOnePartition(bench, 1);
    bench.time(small);
    bench.within(inOnePartition(bench, 10), small, 12);
    besideTrino(bench);
  }

  private static Job inOnePartition(Bench bench, int millions) {
    String rows =
        "(SELECT 0 origin, id date, id %% 300 delay FROM range(0, %d000000, 1, 2))"
            .formatted(millions);
    return bench.job(
        Workloads.get("pattern-never")
            .replacing("flights", rows)
            .named("pattern-never-" + millions + "m"),
        SASH);
  }

  private static void besideTrino(Bench bench) {
    Workload generated =
        Workloads.get("pattern-dip")
            .replacing("flights", GENERATED)
            .replacing("SELECT *", "SELECT count(*) n, sum(began) began, sum(low) low, sum(x) x")
            .named("pattern-dip-generated");
    Workload sashs = generated.replacing("NUMBERS", "range(0, 3000000, 1, 2)");
    double cpu = bench.tasks(bench.job(sashs, SASH)).total(Tasks.Task::cpuMilliseconds);
    bench.report().figure("CPU milliseconds", generated.name(), SASH.name(), cpu);
    if (!bench.options().wants(generated, "Trino") || !Trino.isGiven()) {
      return;
    }
    Trino.Answer trinos =
        Trino.bestOf(
            bench.options().runs,
            generated
                .replacing(
                    "NUMBERS",
                    "(SELECT 1000 * high + low AS id FROM UNNEST(sequence(0, 2999)) t(high) CROSS JOIN UNNEST(sequence(0, 999)) u(low))")
                .sql(),
            bench.inputs().output("trino"));
    String answer = Inputs.session(SASH).sql(sashs.sql()).first().mkString("|");
    if (!answer.equals(trinos.rows())) {
      bench
          .report()
          .fail(
              "%s: Sash gave %s, and Trino %s".formatted(generated.name(), answer, trinos.rows()));
    }
    bench.report().figure("CPU milliseconds", generated.name(), "Trino", trinos.cpuMilliseconds());
    bench
        .report()
        .atMost(generated.name() + ": CPU of Sash / Trino", cpu / trinos.cpuMilliseconds(), 0.2);
  }
}
