package dev.sash.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;

/** A file of {@code sql-tests/inputs} in the jar of Spark's own tests. */
public record SqlFile(String name) {
  private static final String FOLDER = "sql-tests/inputs/";
  private static final String IMPORT = "--IMPORT ";
  private static final String SET = "--SET ";

  public static List<SqlFile> all() throws IOException {
    URL known = SqlFile.class.getResource("/" + FOLDER + "window.sql");
    return ((JarURLConnection) known.openConnection())
        .getJarFile().stream()
            .map(JarEntry::getName)
            .filter(path -> path.startsWith(FOLDER) && path.endsWith(".sql"))
            .sorted()
            .map(path -> new SqlFile(path.substring(FOLDER.length())))
            .toList();
  }

  /** Its settings as SET statements, then the statements that it imports, and then its own. */
  public List<String> statements() {
    List<String> statements = new ArrayList<>();
    StringBuilder code = new StringBuilder();
    for (String line : resource(FOLDER + name).lines().toList()) {
      if (line.startsWith(IMPORT)) {
        statements.addAll(new SqlFile(line.substring(IMPORT.length()).trim()).statements());
      } else if (line.startsWith(SET)) {
        Arrays.stream(line.substring(SET.length()).split(","))
            .forEach(setting -> statements.add("SET " + setting));
      } else if (!line.trim().startsWith("--")) {
        code.append(line.replaceFirst(";\\s*--.*", ";")).append('\n');
      }
    }
    Arrays.stream(code.toString().split(";\\s*\n"))
        .map(String::trim)
        .filter(statement -> !statement.isEmpty())
        .forEach(statements::add);
    return statements;
  }

  public static String resource(String path) {
    try (InputStream text = SqlFile.class.getResourceAsStream("/" + path)) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
