package dev.sash.over.stream;

import dev.sash.stream.manifest.ManifestOptions;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a stored value or a call is, in a form that outlasts its query.
 *
 * @param texts it is the same as another if any one of these is
 * @param options see {@link ManifestOptions}
 */
record Meaning(List<String> texts, Map<String, String> options) {
  /** Is the same as nothing. */
  static final Meaning UNKNOWN = new Meaning(List.of(), Map.of());

  /** Each value of an option is kept once, so that a window's options compare with one call's. */
  static Meaning of(Stream<String> texts, Map<String, String> parts) {
    Map<String, String> options = new TreeMap<>();
    parts.forEach(
        (part, values) -> {
          if (ManifestOptions.isOption(part)) {
            options.put(
                part, String.join(", ", new LinkedHashSet<>(List.of(values.split(", ", -1)))));
          }
        });
    return new Meaning(texts.distinct().toList(), options);
  }

  boolean matches(Meaning other) {
    return !Collections.disjoint(texts, other.texts) && changedOption(other).isEmpty();
  }

  /** Each version of Spark gives a function its own options, so only shared ones are compared. */
  Optional<String> changedOption(Meaning other) {
    return options.keySet().stream()
        .filter(
            name ->
                other.options.containsKey(name)
                    && !Objects.equals(options.get(name), other.options.get(name)))
        .findFirst();
  }
}
