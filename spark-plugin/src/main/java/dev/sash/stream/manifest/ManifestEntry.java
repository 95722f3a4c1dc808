package dev.sash.stream.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the stored state of one call means. A stream may resume only if all of it is unchanged.
 *
 * @param function the call's name, for messages alone
 * @param meaning each part under a name that fits "has the NAME value". Checkpoints keep both.
 * @param layouts for an operator that can move its state to a changed query: how that state lies
 */
public record ManifestEntry(
    String function,
    Map<String, String> meaning,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<JsonNode> layouts)
    implements Serializable {
  /** The value of a part that an entry lacks. */
  public static final String NONE = "(none)";

  public ManifestEntry(String function, Map<String, String> meaning) {
    this(function, meaning, List.of());
  }

  public boolean isSameApartFrom(String part, ManifestEntry stored) {
    return firstChangeSince(stored, name -> !name.equals(part)).isEmpty();
  }

  /** The first part that differs, of those that the stored entry's format records. */
  Optional<String> firstChangeSince(ManifestEntry stored, Predicate<String> recorded) {
    return Stream.concat(meaning.keySet().stream(), stored.meaning.keySet().stream())
        .filter(recorded)
        // Each version of Spark gives a function its own set of options.
        .filter(
            part ->
                !ManifestOptions.isOption(part)
                    || (meaning.containsKey(part) && stored.meaning.containsKey(part)))
        .filter(part -> !valueOf(part).equals(stored.valueOf(part)))
        .findFirst();
  }

  public String valueOf(String part) {
    return meaning.getOrDefault(part, NONE);
  }
}
