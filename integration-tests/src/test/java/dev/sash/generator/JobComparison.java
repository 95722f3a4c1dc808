package dev.sash.generator;

import dev.sash.generator.Comparison.Fault;
import dev.sash.testing.Answer;
import dev.sash.testing.Answer.Kind;
import dev.sash.testing.Claims;
import dev.sash.testing.Disturbance;
import dev.sash.testing.Executions;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Runs jobs without Sash and with it. A difference is a fault unless Spark, when {@linkplain
 * Disturbance disturbed}, differs from itself in the same aspect.
 */
final class JobComparison {
  private record Run(
      Answer answer, long recordsRead, List<String> operators, Optional<String> falseClaim) {}

  private final Path folder;
  private final Map<String, Integer> counts = new TreeMap<>();

  JobComparison(Path folder) {
    this.folder = folder;
  }

  /** How many jobs ran each of Sash's operators, had each trait, and came to each end. */
  Map<String, Integer> counts() {
    return counts;
  }

  Optional<Fault> compare(Job job) {
    job.table.prepare(folder);
    Run sparks;
    try {
      sparks = run(job, Sessions.with(Sessions.withoutSash(), job.settings.shared()));
    } catch (Exception failure) {
      // Spark's own operators can run out of so little memory.
      System.out.println(
          "Spark fails: " + Fault.of(failure).detail().lines().findFirst().orElse(""));
      count("Spark fails");
      return Optional.empty();
    }
    Run sashs;
    try {
      SparkSession spark = Sessions.with(Sessions.flagsOn(), job.settings.shared());
      sashs = run(job, Sessions.with(spark, job.settings.sashs()));
    } catch (Exception | AssertionError | LinkageError failure) {
      return Optional.of(Fault.of(failure));
    }
    sashs.operators().forEach(this::count);
    count("taken by " + job.sink);
    if (job.table.isHeavy()) {
      count("tight memory");
    }
    if (job.settings.hasManyPartitions()) {
      count("over 200 partitions");
    }
    return sashs
        .falseClaim()
        .map(claim -> new Fault("false claim", claim))
        .or(() -> difference(job, sparks.answer(), sashs))
        .or(() -> secondRead(job, sparks, sashs))
        .map(fault -> new Fault(fault.kind(), fault.detail() + " It ran " + sashs.operators()));
  }

  private Optional<Fault> difference(Job job, Answer expected, Run sashs) {
    Set<Kind> kinds = EnumSet.of(Kind.ROWS);
    // A total may leave the order of its input at the end of a query.
    boolean looksUp = sashs.operators().contains("SashTotals") && job.sink != JobSink.RDD;
    if (job.isSorted() || !(job.isLoose() || looksUp)) {
      kinds.add(Kind.ORDER);
    }
    if (job.sink == JobSink.RDD && !job.isLoose()) {
      kinds.add(Kind.PARTITIONS);
    }
    for (Kind kind : kinds) {
      if (!expected.rows().isEmpty() && expected.agrees(sashs.answer(), kind)) {
        count("same " + kind);
      }
    }
    try {
      return expected
          .determinedDifference(
              sashs.answer(),
              kinds,
              round ->
                  run(
                          job,
                          Disturbance.session(
                              round, spark -> Sessions.with(spark, job.settings.shared())))
                      .answer())
          .map(difference -> new Fault("wrong " + difference.kind(), difference.detail()));
    } catch (Exception failure) {
      // A disturbed Spark can run out of so little memory, and then nothing says what is
      // determined.
      System.out.printf(
          "Undecided, since a disturbed Spark fails: %s%n%s%n",
          Fault.of(failure).detail().lines().findFirst().orElse(""), job);
      count("undecided");
      return Optional.empty();
    }
  }

  /** The margin is for what else counts as input: a cache's batches, and the files of a result. */
  private static Optional<Fault> secondRead(Job job, Run sparks, Run sashs) {
    return job.readsOnce() && sashs.recordsRead() > sparks.recordsRead() + job.table.rows() / 2
        ? Optional.of(
            new Fault(
                "input read again",
                "Spark read %d records, and Sash %d."
                    .formatted(sparks.recordsRead(), sashs.recordsRead())))
        : Optional.empty();
  }

  private Run run(Job job, SparkSession spark) {
    try (Executions executions = Executions.of(spark)) {
      Dataset<Row> result = job.build(spark, folder);
      Answer answer = new Answer(List.of(result.columns()), job.sink.take(result, folder));
      List<SparkPlan> operators = executions.operators();
      return new Run(
          answer,
          executions.recordsRead(),
          Comparison.sashs(operators),
          Claims.firstFalse(operators));
    } finally {
      // All sessions share the caches.
      spark.catalog().clearCache();
      // Spark's driver never returns what it took for a broadcast that did not fit.
      SparkEnv.get()
          .blockManager()
          .memoryStore()
          .releaseUnrollMemoryForThisTask(MemoryMode.ON_HEAP, Long.MAX_VALUE);
    }
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}
