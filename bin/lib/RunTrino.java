import io.trino.testing.LocalQueryRunner;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingSession;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The program of bin/run-trino. Trino's local runner does a query's work on the calling thread. */
public final class RunTrino {
  private RunTrino() {}

  public static void main(String[] arguments) throws Exception {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    List<String> answers = new ArrayList<>();
    try (LocalQueryRunner trino = LocalQueryRunner.create(TestingSession.testSession())) {
      for (String query : Files.readAllLines(Path.of(arguments[0]))) {
        long before = threads.getCurrentThreadCpuTime();
        String answer;
        try {
          List<MaterializedRow> rows = trino.execute(query).getMaterializedRows();
          answer = rows.stream().map(RunTrino::text).sorted().collect(Collectors.joining(";"));
        } catch (RuntimeException failure) {
          answer = "ERROR " + failure.toString().replace('\n', ' ');
        }
        answers.add((threads.getCurrentThreadCpuTime() - before) / 1_000_000 + "\t" + answer);
      }
    }
    Files.write(Path.of(arguments[1]), answers);
    // The runner leaves threads behind.
    System.exit(0);
  }

  private static String text(MaterializedRow row) {
    return row.getFields().stream().map(String::valueOf).collect(Collectors.joining("|"));
  }
}
