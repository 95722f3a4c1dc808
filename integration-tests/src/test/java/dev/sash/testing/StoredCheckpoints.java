package dev.sash.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The fixtures in {@code resources/checkpoints}. */
public final class StoredCheckpoints {
  private StoredCheckpoints() {}

  public static void unzip(String name, Path folder) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(
            requireNonNull(StoredCheckpoints.class.getResourceAsStream("/checkpoints/" + name)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
        if (entry.getName().contains("_metadata/v2")) {
          // Spark records the whole path of the state's schema.
          String moved = Matcher.quoteReplacement(folder.toUri() + "state/");
          Files.writeString(file, Files.readString(file).replaceAll("file:[^\"]*/state/", moved));
        }
      }
    }
  }
}
