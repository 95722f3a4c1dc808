package dev.sash.generator;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import dev.sash.catalyst.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;

/** The steps of a job that stand around its windows. Each keeps id and t unique. */
enum JobStep {
  FILTER {
    @Override
    void add(Dice dice, Job job) {
      String condition = dice.oneOf("v > 300", "k < 30", "place.area.code > 1");
      job.add(dice, "SELECT * FROM $rows WHERE " + condition, rows -> rows.filter(condition));
    }
  },
  CACHE {
    @Override
    void add(Dice dice, Job job) {
      boolean filled = dice.chance(40);
      job.add(
          filled ? "cache(), filled by count()" : "cache()",
          rows -> {
            if (filled) {
              rows.cache().count();
              return rows;
            }
            return rows.cache();
          });
      if (!job.results().isEmpty()) {
        job.loosen();
      }
    }
  },
  /** Each row meets another. The two sides are one Dataset, so they begin with the same ids. */
  SELF_JOIN {
    @Override
    void add(Dice dice, Job job) {
      boolean cached = dice.chance(50);
      if (cached) {
        CACHE.add(dice, job);
      }
      String hint = job.table.isHeavy() ? "MERGE" : dice.oneOf("BROADCAST", "MERGE");
      String on = "a.id = " + (job.table.rows() - 1) + " - b.id";
      String read = "hash(" + String.join(", ", prefixed(job.results())) + ")";
      String name = job.newResult();
      job.add(
          dice,
          "SELECT /*+ %s(a) */ a.*, %s AS %s FROM $rows a JOIN $rows b ON %s"
              .formatted(hint, read, name, on),
          rows ->
              rows.as("a")
                  .hint(hint)
                  .join(rows.as("b"), expr(on))
                  .select(col("a.*"), expr(read).as(name)));
      job.loosen();
      if (dice.chance(50)) {
        ORDER_BY.add(dice, job);
      }
    }

    private List<String> prefixed(List<String> results) {
      return Relation.concat(List.of("t"), results).stream().map(name -> "b." + name).toList();
    }
  },
  LIMIT {
    @Override
    void add(Dice dice, Job job) {
      limit(dice, job, dice.oneOf(100, 5000));
    }
  },
  SAMPLE {
    @Override
    void add(Dice dice, Job job) {
      job.settle();
      job.add(
          dice,
          "SELECT * FROM $rows TABLESAMPLE (60 PERCENT) REPEATABLE (7)",
          rows -> rows.sample(0.6, 7));
    }
  },
  /** A value that depends on where its row is. */
  PLACE {
    @Override
    void add(Dice dice, Job job) {
      job.settle();
      String value =
          dice.oneOf(
              "int(rand(7) * 1000)", "monotonically_increasing_id()", "spark_partition_id()");
      String name = job.newResult();
      job.add(
          dice,
          "SELECT *, %s AS %s FROM $rows".formatted(value, name),
          rows -> rows.withColumn(name, expr(value)));
    }
  },
  REPARTITION {
    @Override
    void add(Dice dice, Job job) {
      String key = key(dice, job);
      job.order = Job.Order.OPEN;
      switch (dice.oneOf("key", "key ", "number and key", "number", "coalesce").trim()) {
        case "key" ->
            job.add(
                dice,
                "SELECT * FROM $rows DISTRIBUTE BY " + key,
                rows -> rows.repartition(col(key)));
        case "number and key" ->
            job.add(
                dice,
                "SELECT /*+ REPARTITION(3, " + key + ") */ * FROM $rows",
                rows -> rows.repartition(3, col(key)));
        case "number" -> {
          job.add(dice, "SELECT /*+ REPARTITION(3) */ * FROM $rows", rows -> rows.repartition(3));
          job.loosen();
        }
        default ->
            job.add(dice, "SELECT /*+ COALESCE(1) */ * FROM $rows", rows -> rows.coalesce(1));
      }
    }
  },
  SORT_BY {
    @Override
    void add(Dice dice, Job job) {
      sortWithin(dice, job, key(dice, job), dice.chance(40));
    }
  },
  ORDER_BY {
    @Override
    void add(Dice dice, Job job) {
      List<String> order =
          job.lastWindow.hasTies() || dice.chance(25)
              ? JobWindow.order(dice)
              : job.lastWindow.order();
      job.add(
          dice,
          "SELECT * FROM $rows ORDER BY " + String.join(", ", order),
          rows -> rows.orderBy(JobWindow.columns(order)));
      job.markSorted();
      // The ranges come from a sample, so a later step that needs a layout must make one.
      if (job.order != Job.Order.IN_ONE_PARTITION) {
        job.loosen();
      }
      // Spark samples its input for the ranges, unless that is one partition.
      job.markStoppingEarly();
    }
  },
  /** Numbers the rows of each key in a partition, or counts them. */
  MAP_PARTITIONS {
    @Override
    void add(Dice dice, Job job) {
      String key = key(dice, job);
      boolean counts = dice.chance(50);
      if (counts) {
        job.add("repartition(" + key + ")", rows -> rows.repartition(col(key)));
        job.order = Job.Order.OPEN;
      } else {
        job.settle();
      }
      String name = job.newResult();
      job.add(
          "mapPartitions(%s the rows of each %s as %s)"
              .formatted(counts ? "count" : "number", key, name),
          rows -> tally(rows, rows.schema().fieldIndex(key), counts, name));
    }
  };

  abstract void add(Dice dice, Job job);

  private static String key(Dice dice, Job job) {
    List<String> keys = job.lastWindow.keys();
    return keys.isEmpty() || dice.chance(25) ? dice.oneOf("k", "hot", "id") : keys.get(0);
  }

  static void limit(Dice dice, Job job, int most) {
    if (!job.isSorted() && (job.isLoose() || job.order != Job.Order.IN_ONE_PARTITION)) {
      ORDER_BY.add(dice, job);
    }
    boolean sorted = job.isSorted();
    job.order = Job.Order.IN_ONE_PARTITION;
    job.add(dice, "SELECT * FROM $rows LIMIT " + most, rows -> rows.limit(most));
    job.markStoppingEarly();
    if (sorted) {
      job.markSorted();
    }
  }

  static void sortWithin(Dice dice, Job job, String key, boolean distributed) {
    job.order = Job.Order.IN_EACH_PARTITION;
    List<String> order = List.of(key, dice.oneOf("t", "t DESC"));
    job.add(
        dice,
        "SELECT * FROM $rows%s SORT BY %s"
            .formatted(distributed ? " DISTRIBUTE BY " + key : "", String.join(", ", order)),
        rows ->
            (distributed ? rows.repartition(col(key)) : rows)
                .sortWithinPartitions(JobWindow.columns(order)));
  }

  private static Dataset<Row> tally(Dataset<Row> input, int key, boolean counts, String name) {
    return input.mapPartitions(
        (MapPartitionsFunction<Row, Row>) rows -> tally(rows, key, counts),
        Encoders.row(input.schema().add(name, DataTypes.IntegerType)));
  }

  private static Iterator<Row> tally(Iterator<Row> rows, int key, boolean counts) {
    Map<Object, Integer> seen = new HashMap<>();
    List<Object[]> tallied = new ArrayList<>();
    while (rows.hasNext()) {
      Row row = rows.next();
      Object[] values = Arrays.copyOf(Scala.array(row.toSeq()), row.size() + 1);
      values[row.size()] = seen.merge(values[key], 1, Integer::sum);
      tallied.add(values);
    }
    if (counts) {
      tallied.forEach(values -> values[values.length - 1] = seen.get(values[key]));
    }
    return tallied.stream().map(RowFactory::create).iterator();
  }
}
