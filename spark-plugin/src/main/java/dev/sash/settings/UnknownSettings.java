package dev.sash.settings;

import dev.sash.catalyst.Scala;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Finds keys that look like Sash's and are not. Spark accepts any key, so a misspelt one does
 * nothing. It is no error, because a job may set a key for another release of Sash.
 */
public final class UnknownSettings {
  private static final Pattern MEANT_FOR_SASH =
      Pattern.compile("(?i)(spark\\.(sql\\.)?)?(sash\\.|window\\.monotonic).*");

  private UnknownSettings() {}

  /** A sentence for each, which names the nearest real key. */
  public static List<String> in(SQLConf conf) {
    return Scala.javaMap(conf.getAllConfs()).keySet().stream()
        .sorted()
        .flatMap(key -> problem(key).stream())
        .toList();
  }

  static Optional<String> problem(String key) {
    if (!MEANT_FOR_SASH.matcher(key).matches()) {
      return Optional.empty();
    }
    List<String> known = Setting.defined().stream().map(Setting::key).toList();
    return known.stream()
        .min(Comparator.comparingInt(real -> lowered(real).levenshteinDistance(lowered(key))))
        .filter(nearest -> !known.contains(key))
        .map(
            nearest ->
                "%s is no setting of Sash's, and has no effect. Did you mean %s?"
                    .formatted(key, nearest));
  }

  private static UTF8String lowered(String key) {
    return UTF8String.fromString(key.toLowerCase(Locale.ROOT));
  }
}
