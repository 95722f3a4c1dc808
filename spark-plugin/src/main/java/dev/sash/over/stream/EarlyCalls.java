package dev.sash.over.stream;

import dev.sash.over.stream.StateLayout.StoredCall;
import dev.sash.stream.manifest.ManifestEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The calls of an {@link EarlyLayout}, and where the cells of the running ones lie. */
final class EarlyCalls {
  private static final Set<String> WITH_VALUES =
      Set.of("PERCENTILE", "MODE", "DISTINCT_VALUES", "NTH_VALUE", "NON_NULL_LAG");

  /** How many fields the buffers of common functions have, for every type and version of Spark. */
  private static final Map<String, Integer> WIDTHS =
      Map.of(
          "count",
          1,
          "min",
          1,
          "max",
          1,
          "average",
          2,
          "first",
          2,
          "last",
          2,
          "stddevsamp",
          3,
          "stddevpop",
          3,
          "variancesamp",
          3,
          "variancepop",
          3);

  /** For each stored call, its index in the wanted window, or -1 if it is gone. */
  final int[] current;

  private final WantedWindow wanted;
  private final ManifestEntry entry;
  private final List<String> texts;
  private final List<String> methods;
  private final StructType key;
  private final Place[] places;

  EarlyCalls(
      WantedWindow wanted,
      ManifestEntry entry,
      List<String> texts,
      List<String> methods,
      StructType key) {
    this.wanted = wanted;
    this.entry = entry;
    this.texts = texts;
    this.methods = methods;
    this.key = key;
    current = IntStream.range(0, texts.size()).map(this::find).toArray();
    places = new Place[texts.size()];
    Arrays.fill(places, Place.UNKNOWN);
  }

  private int find(int call) {
    return IntStream.range(0, wanted.written().size())
        .filter(
            index ->
                wanted.wording().written(wanted.written().get(index)).equals(texts.get(call))
                    && wanted.call(index).changedOption(options(call)).isEmpty()
                    && wanted.method(index, methods.get(call)).isPresent())
        .findFirst()
        .orElse(-1);
  }

  /** The entry lists each option of a class for all its calls in turn. */
  private Meaning options(int call) {
    String function = EarlyTexts.function(texts.get(call));
    List<Integer> alike = calls(each -> EarlyTexts.function(texts.get(each)).equals(function));
    Map<String, String> own = new HashMap<>(entry.meaning());
    own.replaceAll(
        (part, all) -> {
          String[] values = all.split(", ", -1);
          return part.toLowerCase(Locale.ROOT).endsWith(" of " + function)
                  && values.length == alike.size()
              ? values[alike.indexOf(call)]
              : all;
        });
    return Meaning.of(Stream.empty(), own);
  }

  List<StoredCall> read() {
    Predicate<Integer> runs = call -> methods.get(call).equals("RUNNING");
    Predicate<Integer> isRank = call -> methods.get(call).equals("RANK");
    Predicate<Integer> isRowNumber =
        call -> EarlyTexts.function(texts.get(call)).equals("rownumber");
    Predicate<Integer> hasValues =
        call ->
            WITH_VALUES.contains(methods.get(call))
                || (runs.test(call) && EarlyTexts.isDistinct(texts.get(call)));
    placeAlone(calls(hasValues), functionsWith("_values"));
    placeAlone(calls(isRank.and(isRowNumber.negate())), functionsWith("_rank"));
    calls(isRank.and(isRowNumber)).forEach(call -> places[call] = new Place("", "none", 0));
    placeInBuffers(calls(runs.and(hasValues.negate())));
    return IntStream.range(0, texts.size()).mapToObj(this::call).toList();
  }

  private StoredCall call(int call) {
    if (current[call] < 0) {
      return new StoredCall(
          Meaning.UNKNOWN,
          methods.get(call),
          EarlyTexts.reach(texts.get(call), methods.get(call), wanted.unit()),
          Place.UNKNOWN,
          0);
    }
    // Two calls with one text differed in something that the manifest lacks.
    boolean isTold = Arrays.stream(current).filter(index -> index == current[call]).count() == 1;
    return new StoredCall(
        wanted.call(current[call]),
        methods.get(call),
        wanted.program().calls().get(current[call]).reach(),
        isTold ? places[call] : Place.UNKNOWN,
        0);
  }

  private List<Integer> calls(Predicate<Integer> test) {
    return IntStream.range(0, texts.size()).boxed().filter(test).toList();
  }

  private List<String> functionsWith(String cell) {
    return Arrays.stream(key.fieldNames())
        .filter(name -> name.matches("function\\d+" + cell))
        .map(name -> StringUtils.substringBefore(name, "_"))
        .toList();
  }

  private void placeAlone(List<Integer> calls, List<String> functions) {
    for (int index = 0; calls.size() == functions.size() && index < calls.size(); index++) {
      places[calls.get(index)] = new Place("", functions.get(index), 0);
    }
  }

  /** Running calls with one frame share a buffer. */
  private void placeInBuffers(List<Integer> calls) {
    List<String> functions =
        functionsWith("_buffer").stream()
            .filter(name -> !functionsWith("_values").contains(name))
            .toList();
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    calls.forEach(
        call -> groups.computeIfAbsent(frame(call), absent -> new ArrayList<>()).add(call));
    if (groups.size() == functions.size()) {
      Iterator<String> names = functions.iterator();
      groups.values().forEach(group -> placeInBuffer(group, names.next()));
    }
  }

  private String frame(int call) {
    return EarlyTexts.frame(texts.get(call));
  }

  /**
   * The width of a removed call may be unknown, so a call is placed only if all that fits agrees.
   */
  private void placeInBuffer(List<Integer> group, String function) {
    if (!(key.apply(function + "_buffer").dataType() instanceof StructType buffer)) {
      return;
    }
    List<BitSet> starts = new ArrayList<>(List.of(BitSet.valueOf(new long[] {1})));
    for (int call : group) {
      BitSet next = new BitSet();
      starts.get(starts.size() - 1).stream()
          .forEach(start -> ends(call, start, buffer).forEach(next::set));
      starts.add(next);
    }
    BitSet possible = new BitSet();
    possible.set(buffer.size());
    for (int index = group.size() - 1; index >= 0; index--) {
      int call = group.get(index);
      BitSet after = possible;
      possible = new BitSet();
      starts.get(index).stream()
          .filter(start -> ends(call, start, buffer).anyMatch(after::get))
          .forEach(possible::set);
      if (possible.cardinality() == 1) {
        places[call] = new Place("", function, possible.nextSetBit(0));
      }
    }
  }

  private IntStream ends(int call, int start, StructType buffer) {
    if (current[call] < 0) {
      Integer width = WIDTHS.get(EarlyTexts.function(texts.get(call)));
      return width == null
          ? IntStream.rangeClosed(start + 1, buffer.size())
          : IntStream.of(start + width);
    }
    List<DataType> types = wanted.program().calls().get(current[call]).call().bufferTypes();
    return KeptCells.liesAt(types, buffer, start)
        ? IntStream.of(start + types.size())
        : IntStream.empty();
  }
}
