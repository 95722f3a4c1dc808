package dev.sash.generator;

import dev.sash.catalyst.Scala;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The ways to take a job's result. Each gives the rows in their order, in one part or several. */
enum JobSink {
  COLLECT {
    @Override
    List<List<List<Object>>> take(Dataset<Row> result, Path folder) {
      return List.of(cells(result.collectAsList()));
    }
  },
  ITERATOR {
    @Override
    List<List<List<Object>>> take(Dataset<Row> result, Path folder) {
      List<Row> rows = new ArrayList<>();
      result.toLocalIterator().forEachRemaining(rows::add);
      return List.of(cells(rows));
    }
  },
  /** Its user sees the partitions too. */
  RDD {
    @Override
    List<List<List<Object>>> take(Dataset<Row> result, Path folder) {
      return result.javaRDD().glom().collect().stream().map(JobSink::cells).toList();
    }
  },
  /** In the order of the files' names, of which there may be more than Spark writes. */
  FILES {
    @Override
    List<List<List<Object>>> take(Dataset<Row> result, Path folder) {
      String files = folder.resolve("result").toString();
      result.write().mode("overwrite").parquet(files);
      int name = result.columns().length;
      List<Row> rows =
          Sessions.withoutSash()
              .read()
              .schema(result.schema())
              .parquet(files)
              .select("*", "_metadata.file_name")
              .collectAsList()
              .stream()
              .sorted(Comparator.comparing(row -> row.getString(name)))
              .toList();
      return List.of(cells(rows).stream().map(row -> row.subList(0, name)).toList());
    }
  };

  abstract List<List<List<Object>>> take(Dataset<Row> result, Path folder);

  private static List<List<Object>> cells(List<Row> rows) {
    return rows.stream().map(row -> Arrays.asList(Scala.array(row.toSeq()))).toList();
  }
}
