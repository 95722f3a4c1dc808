package dev.sash.generator;

import dev.sash.testing.Sessions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The table of a generated job. Its numbers are whole, so that no sum depends on an order. */
record JobTable(Size size, Form form) {
  /** A batch of Sash's has 4,096 rows. */
  enum Size {
    BATCHES(9_000, 2, 0),
    MORE_BATCHES(13_000, 3, 0),
    SMALL(300, 3, 0),
    /** Each of its partitions outgrows a task's memory. */
    HEAVY(48_000, 2, 16);

    private final int rows;
    private final int partitions;
    private final int digests;

    Size(int rows, int partitions, int digests) {
      this.rows = rows;
      this.partitions = partitions;
      this.digests = digests;
    }
  }

  enum Form {
    PARQUET,
    RANGE,
    /** One file for each bucket of k, sorted by k and t. */
    BUCKETED
  }

  /** Both id and t are unique. Most rows have the same hot, and two have the same pair. */
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "id * 7919 % 100003 AS t",
          "nullif(pmod(hash(id, 1), 40), 7) AS k",
          "pmod(hash(id, 2), 3) AS few",
          "if(id % 20 = 0, pmod(hash(id, 3), 13), 100) AS hot",
          "id DIV 2 AS pair",
          "nullif(pmod(hash(id, 4), 50), 9) AS tie",
          "if(id % 11 = 0, NULL, pmod(hash(id, 5), 1000)) AS v",
          "concat('word', pmod(hash(id, 6), 700)) AS word",
          "if(id % 13 = 0, NULL, named_struct('lat', id % 90, 'lon', -id,"
              + " 'area', named_struct('code', id % 7, 'name', string(id % 17)))) AS place",
          "array(named_struct('item', id % 5, 'price', id % 31), NULL) AS items");

  static JobTable of(Dice dice) {
    if (dice.chance(10)) {
      return new JobTable(Size.HEAVY, Form.PARQUET);
    }
    Size size = dice.chance(15) ? Size.SMALL : dice.oneOf(Size.BATCHES, Size.MORE_BATCHES);
    return new JobTable(
        size, dice.chance(35) ? dice.oneOf(Form.RANGE, Form.BUCKETED) : Form.PARQUET);
  }

  boolean isHeavy() {
    return size == Size.HEAVY;
  }

  int rows() {
    return size.rows;
  }

  /** Writes its files, unless an earlier job has. */
  void prepare(Path folder) {
    Path files = folder.resolve(name());
    if (form == Form.RANGE || Files.exists(files)) {
      return;
    }
    SparkSession spark = Sessions.withoutSash();
    if (form == Form.PARQUET) {
      computed(spark).write().parquet(files.toString());
    } else {
      spark.sql("DROP TABLE IF EXISTS " + name());
      computed(spark)
          .coalesce(1)
          .write()
          .bucketBy(3, "k")
          .sortBy("k", "t")
          .option("path", files.toString())
          .saveAsTable(name());
    }
  }

  Dataset<Row> read(SparkSession spark, Path folder) {
    return switch (form) {
      case PARQUET ->
          spark.read().schema(computed(spark).schema()).parquet(folder.resolve(name()).toString());
      case RANGE -> computed(spark);
      case BUCKETED -> spark.table(name());
    };
  }

  private String name() {
    return "jobs_" + size + "_" + form;
  }

  private Dataset<Row> computed(SparkSession spark) {
    String load =
        size.digests == 0
            ? "''"
            : "concat_ws('', transform(sequence(1, %d), n -> md5(string(id * 100 + n))))"
                .formatted(size.digests);
    return spark.sql(
        "SELECT %s, %s AS load FROM range(0, %d, 1, %d)"
            .formatted(String.join(", ", COLUMNS), load, size.rows, size.partitions));
  }
}
