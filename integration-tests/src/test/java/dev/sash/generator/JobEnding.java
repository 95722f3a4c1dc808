package dev.sash.generator;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;

/** The last steps of a job, which read every result and only some of the table. */
final class JobEnding {
  /** Off the heap, where there is no room: each read computes the rows again, as after a loss. */
  private static final StorageLevel ALWAYS_LOST = StorageLevel.apply(false, true, true, false, 1);

  private JobEnding() {}

  static void add(Dice dice, Job job) {
    List<String> read = new ArrayList<>(job.results());
    if (job.table.isHeavy()) {
      read.add("hash(load)");
    }
    if (dice.chance(8)) {
      audit(dice, job, read);
    } else if (dice.chance(15)) {
      aggregate(dice, job, read);
    } else {
      project(dice, job, read);
    }
  }

  private static void project(Dice dice, Job job, List<String> read) {
    List<String> columns = new ArrayList<>(List.of("id"));
    for (String column :
        List.of("k", "hot", "word", "place.lon", "place.area.name", "items.price")) {
      if (dice.chance(35)) {
        columns.add(column);
      }
    }
    read.forEach(each -> columns.add(each.equals("hash(load)") ? each + " AS load" : each));
    if (dice.chance(15)) {
      JobStep.limit(dice, job, dice.oneOf(3, 5000));
    }
    boolean sorted = job.isSorted();
    job.add(
        dice,
        "SELECT " + String.join(", ", columns) + " FROM $rows",
        rows -> rows.selectExpr(columns.toArray(String[]::new)));
    if (sorted) {
      job.markSorted();
    }
  }

  private static void aggregate(Dice dice, Job job, List<String> read) {
    String order = dice.oneOf("count(*)", "first(t)", "last(t)", "hash(collect_list(t))");
    if (!order.equals("count(*)")) {
      job.settle();
    }
    job.add(
        "SELECT %1$s AS key, %2$s AS seen, sum(hash(id, %3$s)) AS digest FROM $rows GROUP BY %1$s"
            .formatted(dice.oneOf("k", "hot", "int(0)"), order, String.join(", ", read)));
    job.loosen();
  }

  /** A window over a cache whose rows differ each time must agree with the rows that it gives. */
  private static void audit(Dice dice, Job job, List<String> read) {
    job.add(
        "withColumn(x, a number that differs in each task), in a lost cache", JobEnding::drifting);
    String key = dice.oneOf("int(0)", "few");
    String partition = key.equals("few") ? "PARTITION BY few" : "";
    String order = dice.oneOf("", " ORDER BY x, id");
    job.add(
        ("SELECT max(total) = sum(x) AS agrees, sum(hash(id, %s)) AS digest"
                + " FROM (SELECT *, sum(x) OVER (%s%s) AS total FROM $rows) GROUP BY %s")
            .formatted(String.join(", ", read), partition, order, key));
    job.loosen();
  }

  private static Dataset<Row> drifting(Dataset<Row> rows) {
    UDF1<Long, Long> drift = id -> (id + 1) * (TaskContext.get().taskAttemptId() + 1) % 1009;
    Dataset<Row> cached =
        rows.withColumn("x", udf(drift, DataTypes.LongType).apply(col("id"))).persist(ALWAYS_LOST);
    // Adaptive execution would fill it without reading it, and then believe that it has no rows.
    LogicalPlan cache = cached.select("*").queryExecution().withCachedData().collectLeaves().head();
    ((InMemoryRelation) cache).cacheBuilder().cachedColumnBuffers().count();
    return cached;
  }
}
