package dev.sash.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;

/**
 * Trino 435, in a JVM of its own, through the script that the property {@code sash.trino} names.
 */
final class Trino {
  private static final String SCRIPT = "sash.trino";

  /** The rows are text, as {@code bin/run-trino} describes. */
  record Answer(double cpuMilliseconds, String rows) {}

  private Trino() {}

  static boolean isGiven() {
    return System.getProperty(SCRIPT) != null;
  }

  /** The run that took the least CPU, of so many after one that warms the JVM. */
  static Answer bestOf(int runs, String sql, Path folder) {
    try {
      Path queries =
          Files.write(
              Files.createDirectories(folder).resolve("queries.sql"),
              Collections.nCopies(runs + 1, sql));
      Path answers = folder.resolve("answers.txt");
      Path log = folder.resolve("trino.log");
      Process process =
          new ProcessBuilder(System.getProperty(SCRIPT), queries.toString(), answers.toString())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("Trino failed. See " + log);
      }
      return Files.readAllLines(answers).stream()
          .map(line -> line.split("\t", 2))
          .map(parts -> new Answer(Double.parseDouble(parts[0]), parts[1]))
          .min(Comparator.comparingDouble(Answer::cpuMilliseconds))
          .orElseThrow();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
