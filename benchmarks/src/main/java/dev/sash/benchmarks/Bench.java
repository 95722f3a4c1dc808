package dev.sash.benchmarks;

import dev.sash.benchmarks.Job.Work;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Times one suite's jobs. Every time is in milliseconds, and NaN if the job was skipped. */
final class Bench {
  private final Options options;
  private final Inputs inputs;
  private final Report report = new Report();
  private final Checks checks = new Checks();
  private final Map<Job, Double> times = new HashMap<>();
  private final Map<Job, Tasks> tasks = new HashMap<>();
  private final Startup startup;

  /** What the suites of one JVM share. Spark starts only when a job needs it. */
  static final class Startup {
    private Tasks.@Nullable Meter meter;

    Tasks.Meter start(Options options) {
      if (meter == null) {
        SparkSession spark = Inputs.session(Engine.SPARK);
        // Until the JVM has compiled Spark's planner, that dwarfs a short job on any engine.
        Dataset<Row> query = spark.sql(Workloads.centred("min(id)", 3, "range(0, 1000, 1, 1)"));
        for (double spent = 0; spent < options.warmUpSeconds * 1e3 && !options.smallHeap; ) {
          spent += Stopwatch.once(() -> discard(query));
        }
        meter = new Tasks.Meter(spark.sparkContext());
      }
      return meter;
    }
  }

  Bench(Options options, Startup startup) {
    this.options = options;
    this.inputs = new Inputs(options);
    this.startup = startup;
  }

  Report report() {
    return report;
  }

  Options options() {
    return options;
  }

  Inputs inputs() {
    return inputs;
  }

  Checks checks() {
    return checks;
  }

  /** A query of {@code workloads.sql}. */
  Job job(String workload, Engine engine) {
    return job(Workloads.get(workload), engine);
  }

  Job job(Workload workload, Engine engine) {
    return job(workload, engine, "");
  }

  /** A query into the noop sink. With Sash on, its plan must hold the evidence. */
  Job job(Workload workload, Engine engine, String evidence) {
    return job(workload, engine, evidence, Bench::discard);
  }

  /** A query whose result is written to Parquet. */
  Job written(Workload workload, Engine engine) {
    return job(workload, engine, "", query -> write(query, inputs.output(engine.name())));
  }

  /** A job's limit: it reads the Parquet files that the engine wrote, and writes them again. */
  Job copy(Workload workload, Engine engine) {
    return new Job(
        workload,
        "copy",
        () -> {
          Path original = inputs.output("original");
          write(inputs.session(engine, workload).sql(workload.sql()), original);
          SparkSession spark = Inputs.session(engine.with(Engine.SWITCH, false));
          Dataset<Row> rows = spark.read().parquet(original.toString());
          return new Work(
              () -> {
                SparkSession.setActiveSession(spark);
                write(rows, inputs.output("copy"));
              },
              Double.NaN);
        });
  }

  private Job job(Workload workload, Engine engine, String evidence, Consumer<Dataset<Row>> sink) {
    return new Job(
        workload,
        engine.name(),
        () -> {
          SparkSession spark = inputs.session(engine, workload);
          Dataset<Row> summary = Digest.query(spark.sql(workload.checkedSql()));
          List<Row> rows = new ArrayList<>();
          meter().take();
          double milliseconds = Stopwatch.once(() -> rows.addAll(summary.collectAsList()));
          Checks.plan(Checks.plan(summary), engine, evidence);
          checks.answer(workload, engine.name(), Digest.of(rows.get(0)));
          Dataset<Row> query = spark.sql(workload.sql());
          return new Work(
              () -> {
                SparkSession.setActiveSession(spark);
                sink.accept(query);
              },
              workload.checkedSql().equals(workload.sql()) ? milliseconds : Double.NaN);
        });
  }

  /** Checks a job's answer against the others', and does not time it. */
  void check(Job job) {
    prepare(job);
  }

  double time(String workload, Engine engine) {
    return time(job(workload, engine));
  }

  double time(Workload workload, Engine engine) {
    return time(job(workload, engine));
  }

  /** A job is timed when it is first asked for. */
  double time(Job job) {
    if (!times.containsKey(job)) {
      record(job, prepare(job).map(work -> alone(job, work)).orElse(Double.NaN));
    }
    return Objects.requireNonNull(times.get(job));
  }

  /** Times jobs whose ratios are too close to their targets for the noise between two timings. */
  void timeInTurns(Job... jobs) {
    Map<Job, DoubleSupplier> works = new LinkedHashMap<>();
    for (Job job : jobs) {
      times.put(job, Double.NaN);
      prepare(job).ifPresent(work -> works.put(job, metered(job, work)));
    }
    if (!works.isEmpty()) {
      Iterator<Double> medians =
          Stopwatch.inTurns(List.copyOf(works.values()), options.runs).iterator();
      works.keySet().forEach(job -> record(job, medians.next()));
    }
  }

  /** Reports how many times as fast a job is as its baseline. */
  void faster(Job job, Job baseline, double atLeast) {
    double time = time(job);
    report.atLeast(label(baseline, job), time(baseline) / time, atLeast);
  }

  /** Reports a job's time as a multiple of another's. */
  void within(Job job, Job other, double atMost) {
    report.atMost(label(job, other), time(job) / time(other), atMost);
  }

  /** Of the job's last run. */
  Tasks tasks(Job job) {
    time(job);
    return tasks.getOrDefault(job, new Tasks(List.of()));
  }

  private Optional<Work> prepare(Job job) {
    if (!options.wants(job.workload(), job.engine())) {
      return Optional.empty();
    }
    meter();
    try {
      return Optional.of(job.prepare().get());
    } catch (Checks.Failure failure) {
      report.fail(job.workload().name() + " on " + job.engine() + ": " + failure.getMessage());
      return Optional.empty();
    }
  }

  private double alone(Job job, Work work) {
    if (work.checkMilliseconds() >= Stopwatch.VERY_SLOW) {
      tasks.put(job, meter().take());
      return work.checkMilliseconds();
    }
    return Stopwatch.alone(metered(job, work), job.isBaseline(), options.runs);
  }

  private DoubleSupplier metered(Job job, Work work) {
    return () -> {
      meter().take();
      double milliseconds = Stopwatch.once(work.run());
      tasks.put(job, meter().take());
      return milliseconds;
    };
  }

  private Tasks.Meter meter() {
    return startup.start(options);
  }

  private void record(Job job, double milliseconds) {
    times.put(job, milliseconds);
    report.time(job.workload().name(), job.engine(), milliseconds);
  }

  private static String label(Job dividend, Job divisor) {
    String above = dividend.workload().name();
    String below = divisor.workload().name();
    if (above.equals(below)) {
      return "%s: %s / %s".formatted(above, dividend.engine(), divisor.engine());
    }
    return dividend.engine().equals(divisor.engine())
        ? above + " / " + below
        : "%s on %s / %s on %s".formatted(above, dividend.engine(), below, divisor.engine());
  }

  static void write(Dataset<Row> query, Path folder) {
    query.write().mode("overwrite").parquet(folder.toString());
  }

  static void discard(Dataset<Row> query) {
    query.write().format("noop").mode("append").save();
  }
}
