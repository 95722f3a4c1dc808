package dev.sash.stream.manifest;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a start that is accepted does to one manifest.
 *
 * @param content null to remove it
 */
record ManifestUpdate(ManifestFile file, ManifestFile.@Nullable Content content, Change change) {
  /** How the start differs from the one that wrote the manifest, from least to most. */
  enum Change {
    /** In nothing that state depends on. */
    NONE,
    /** The query is the same, but another release of Sash or of Spark runs it. */
    RELEASE,
    QUERY
  }

  void write() throws IOException {
    if (content == null) {
      file.delete();
    } else {
      file.write(content);
    }
  }
}
