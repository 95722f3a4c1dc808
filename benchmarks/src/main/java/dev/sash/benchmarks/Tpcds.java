package dev.sash.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;

/**
 * The TPC-DS queries that have windows, as Spark's tests word them, and their tables from Trino's
 * generator. Below scale 1, the dimensions are those of scale 1 and the sales an even sample of its
 * sales, because the queries name stores and items that the generator would leave out.
 */
record Tpcds(Path folder, double scale) {
  private static final List<Integer> QUERIES =
      List.of(12, 20, 36, 44, 47, 49, 51, 53, 57, 63, 67, 70, 86, 89, 98);
  private static final String PREFIX = "tpcds-q";

  /** A sample is this many runs of orders, since some tables are generated in order of date. */
  private static final int STRIPES = 60;

  static List<Workload> queries() {
    return QUERIES.stream().map(number -> new Workload(PREFIX + number, text(number))).toList();
  }

  /** The Parquet folder of each table that the workload reads. It is written on first use. */
  Map<String, Path> files(Workload workload) {
    Map<String, Path> files = new HashMap<>();
    for (Table table :
        workload.name().startsWith(PREFIX) ? Table.getBaseTables() : List.<Table>of()) {
      if (workload.reads(table.getName())) {
        if (!Files.exists(parquet(table).resolve("_SUCCESS"))) {
          write(table.isChild() ? table.getParent() : table);
        }
        files.put(table.getName(), parquet(table));
      }
    }
    return files;
  }

  /** The generator makes a table of sales and its returns together. */
  private void write(Table table) {
    List<Table> tables = table.hasChild() ? List.of(table, table.getChild()) : List.of(table);
    try {
      Files.createDirectories(folder);
      generate(table, tables);
      for (Table each : tables) {
        Inputs.session(Engine.SPARK)
            .read()
            .schema(schema(each))
            .option("sep", "|")
            .option("mode", "FAILFAST")
            .csv(csv(each).toString())
            .write()
            .mode("overwrite")
            .parquet(parquet(each).toString());
        Files.delete(csv(each));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void generate(Table table, List<Table> tables) throws IOException {
    Session session = Session.getDefaultSession().withScale(Math.max(1, scale));
    long count = session.getScaling().getRowCount(table);
    int stripes = table.hasChild() && scale < 1 ? STRIPES : 1;
    long taken = stripes == 1 ? count : Math.max(1, (long) (count * scale / stripes));
    List<PrintWriter> writers = new ArrayList<>();
    try {
      for (Table each : tables) {
        writers.add(new PrintWriter(csv(each).toFile(), UTF_8));
      }
      for (int stripe = 0; stripe < stripes; stripe++) {
        long first = 1 + stripe * (count / stripes);
        for (List<List<String>> rows : new Results(table, first, first + taken - 1, session)) {
          for (int index = 0; index < rows.size(); index++) {
            writers.get(index).println(line(rows.get(index)));
          }
        }
      }
    } finally {
      writers.forEach(PrintWriter::close);
    }
  }

  private static String line(List<String> values) {
    return values.stream()
        .map(value -> Objects.toString(value, ""))
        .collect(Collectors.joining("|"));
  }

  private static String schema(Table table) {
    return Arrays.stream(table.getColumns())
        .map(column -> column.getName() + " " + type(column.getType()))
        .collect(Collectors.joining(", "));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case INTEGER, IDENTIFIER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "STRING";
    };
  }

  private Path csv(Table table) {
    return folder.resolve(table.getName() + ".csv");
  }

  private Path parquet(Table table) {
    return folder.resolve(table.getName());
  }

  private static String text(int number) {
    try {
      return IOUtils.resourceToString(
          "tpcds/q" + number + ".sql", UTF_8, Tpcds.class.getClassLoader());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
