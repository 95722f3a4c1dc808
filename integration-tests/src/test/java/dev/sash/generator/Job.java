package dev.sash.generator;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A table, steps that each take the rows of the one before, and a way to take the result. A step
 * keeps the table's columns and adds results, all of which the job's end reads.
 */
final class Job {
  private record Step(String text, UnaryOperator<Dataset<Row>> action) {}

  /** A guess at what Spark determines. It only makes fewer jobs useless; a disturbance decides. */
  enum Order {
    OPEN,
    IN_EACH_PARTITION,
    IN_ONE_PARTITION
  }

  final JobTable table;
  final JobSink sink;
  final JobSettings settings;
  final boolean onOneMachine;
  Order order = Order.IN_EACH_PARTITION;

  /** A step that asks for this window's layout again is one that Spark finds redundant. */
  JobWindow lastWindow = JobWindow.plain("", List.of(), List.of());

  private final List<Step> steps = new ArrayList<>();
  private final List<String> results = new ArrayList<>();
  private boolean loose;
  private boolean sorted;
  private boolean readsOnce;
  private boolean stopsEarly;

  private Job(Dice dice, boolean onOneMachine) {
    this.table = JobTable.of(dice.part("table"));
    this.sink = dice.part("sink").oneOf(JobSink.values());
    this.settings = JobSettings.of(dice.part("settings"), table.isHeavy());
    this.onOneMachine = onOneMachine;
  }

  static Job of(Dice dice, boolean onOneMachine) {
    Job job = new Job(dice, onOneMachine);
    Dice filter = dice.part("filter");
    if (filter.chance(20)) {
      // Parquet's statistics cannot answer it, so a scan counts every row.
      job.add("filter(id % 3 > 0)", rows -> rows.filter("id % 3 > 0"));
      job.readsOnce = true;
    }
    job.around(dice.part("before"), 1, 35);
    for (Dice inner : dice.parts("inner", 1, job.table.isHeavy() ? 0 : 35)) {
      inner.oneOf(JobWindowStep.values()).add(inner, job);
      job.around(inner, 1, 50);
    }
    Dice window = dice.part("window");
    window.oneOf(JobWindowStep.values()).add(window, job);
    job.around(dice.part("after"), 2, job.table.isHeavy() ? 15 : 45);
    JobEnding.add(dice.part("ending"), job);
    return job;
  }

  private void around(Dice dice, int most, int percent) {
    for (Dice step : dice.parts("step", most, percent)) {
      step.oneOf(JobStep.values()).add(step, this);
    }
  }

  /** Adds a step in the Dataset API. */
  void add(String text, UnaryOperator<Dataset<Row>> action) {
    steps.add(new Step(text, action));
    sorted = false;
  }

  /** Adds a step in SQL, which reads the step before as $rows and the table as {@code source}. */
  void add(String sql) {
    String view = "step" + steps.size();
    String text = sql.replace("$rows", view);
    add(
        text,
        rows -> {
          rows.createOrReplaceTempView(view);
          return rows.sparkSession().sql(text);
        });
  }

  /** Adds a step in one of its two forms. */
  void add(Dice dice, String sql, UnaryOperator<Dataset<Row>> action) {
    if (dice.chance(50)) {
      add("by the Dataset API: " + sql.replace("$rows", "step" + steps.size()), action);
    } else {
      add(sql);
    }
  }

  /** The name of a new column that the job's end will read. */
  String newResult() {
    results.add("r" + results.size());
    return results.get(results.size() - 1);
  }

  List<String> results() {
    return List.copyOf(results);
  }

  /**
   * Notes that Sash may now rightly have another layout than Spark. A cache may have more
   * partitions, and a join or an aggregation promises none.
   */
  void loosen() {
    loose = true;
  }

  /** Makes the layout a determined one, for a step whose values depend on it. */
  void settle() {
    settings.shared().put(JobSettings.COALESCING, "false");
    if (loose) {
      add("SELECT * FROM (SELECT /*+ REPARTITION(3, k) */ * FROM $rows) SORT BY k, t");
      loose = false;
      order = Order.IN_EACH_PARTITION;
    } else if (order == Order.OPEN) {
      add("SELECT * FROM $rows SORT BY t");
      order = Order.IN_EACH_PARTITION;
    }
  }

  boolean isLoose() {
    return loose;
  }

  /** Notes that the last step asked for the order of all rows. */
  void markSorted() {
    sorted = true;
  }

  boolean isSorted() {
    return sorted;
  }

  /** Notes that how much of the table is read depends on the plan. */
  void markStoppingEarly() {
    stopsEarly = true;
  }

  /** Whether Sash has no excuse to read the table more often than Spark does. */
  boolean readsOnce() {
    return readsOnce && !stopsEarly;
  }

  Dataset<Row> build(SparkSession spark, Path folder) {
    Dataset<Row> rows = table.read(spark, folder);
    rows.createOrReplaceTempView("source");
    for (Step step : steps) {
      rows = step.action().apply(rows);
    }
    return rows;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Map<String, String> some : List.of(settings.shared(), settings.sashs())) {
      some.forEach((key, value) -> text.append("SET " + key + "=" + value + ";\n"));
    }
    text.append("step0 = source = " + table + "\n");
    for (int index = 0; index < steps.size(); index++) {
      text.append("step" + (index + 1) + " = " + steps.get(index).text() + "\n");
    }
    return text.append("taken by " + sink).toString();
  }
}
