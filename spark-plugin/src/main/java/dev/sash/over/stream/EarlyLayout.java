package dev.sash.over.stream;

import dev.sash.catalyst.error.Errors;
import dev.sash.over.stream.StateLayout.StoredCall;
import dev.sash.stream.manifest.ManifestEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.slf4j.LoggerFactory;

/**
 * Reads the layout of a window whose manifest has format 1 or 2. Those have only a window's texts,
 * so the types come from Spark's record of the state. What stays in doubt is left unknown.
 */
final class EarlyLayout {
  static final String CALLS = "calls";
  static final String IF_NOT_NEW =
      "If it is not new, an earlier release recorded too little of it: start the stream once with its old query, and then change it.";

  private static final String METHODS = "methods";
  private static final String TIMEOUT = "idle key timeout";
  private static final String DELAY = "delay for later operators";
  private static final String LIMIT = "row limit";
  private static final String ZONE = "time zone";

  private final WantedWindow wanted;
  private final StoredWindow stored;
  private final ManifestEntry entry;

  EarlyLayout(WantedWindow wanted, StoredWindow stored) {
    this.wanted = wanted;
    this.stored = stored;
    this.entry = stored.entry();
  }

  static long headStart(ManifestEntry entry) {
    return micros(entry.valueOf(DELAY));
  }

  private static long micros(String duration) {
    return duration.equals("off")
        ? Extent.UNBOUNDED
        : IntervalUtils.stringToInterval(UTF8String.fromString(duration)).microseconds;
  }

  private static int rowLimit(ManifestEntry entry) {
    return entry.valueOf(LIMIT).equals("none") ? 0 : Integer.parseInt(entry.valueOf(LIMIT));
  }

  /** The exact layout, if the window has the calls and the columns that it had. */
  static Optional<StateLayout> ofUnchanged(WantedWindow wanted, ManifestEntry entry) {
    OverProgram program = wanted.program();
    Map<String, String> meaning = new LinkedHashMap<>(entry.meaning());
    meaning.put(CALLS, wanted.text());
    meaning.put("row", program.row().catalogString());
    meaning.put(
        "columns",
        wanted
            .wording()
            .written(wanted.values().stream().filter(Attribute.class::isInstance).toList()));
    meaning.putAll(wanted.callOptions());
    List<String> methods = EarlyTexts.items(entry.valueOf(METHODS));
    if (!new ManifestEntry("", meaning).isSameApartFrom(METHODS, entry)
        || methods.size() != program.calls().size()) {
      return Optional.empty();
    }
    List<OverProgram.Framed> calls = new ArrayList<>();
    for (OverProgram.Framed each : program.calls()) {
      Optional<StreamMethod> method = wanted.method(calls.size(), methods.get(calls.size()));
      if (method.isEmpty()) {
        return Optional.empty();
      }
      calls.add(new OverProgram.Framed(each.extent(), each.call().with(method.get()), 0));
    }
    StateLayout same = wanted.layout(program.resumed(calls, 1, WarmUps.NONE), 0, field -> 0, 0);
    return Optional.of(
        layout(
            entry,
            same.keyStruct(),
            program.row(),
            same.framedFields(),
            same.hasCollections(),
            same.fields(),
            same.calls(),
            same.keys()));
  }

  private static StateLayout layout(
      ManifestEntry entry,
      StructType key,
      StructType row,
      int framedFields,
      boolean hasCollections,
      List<StateLayout.Field> fields,
      List<StoredCall> calls,
      Meaning keys) {
    return new StateLayout(
        1,
        0,
        key.json(),
        row.json(),
        framedFields,
        hasCollections,
        fields,
        calls,
        keys,
        entry.meaning().getOrDefault(ZONE, ""),
        headStart(entry),
        micros(entry.valueOf(TIMEOUT)),
        false,
        rowLimit(entry),
        rowLimit(entry) > 0,
        WarmUps.NONE);
  }

  /** For a window that has changed. */
  StateLayout inferred() {
    StructType key = storedKeyType().orElseThrow(this::tooLittle);
    StructType row = rowsIn(key.apply("held_rows").dataType()).orElseThrow(this::tooLittle);
    StructType framed =
        rowsIn(key.apply(KeyPartition.FRAMED).dataType()).orElseThrow(this::tooLittle);
    List<String> texts = EarlyTexts.items("[" + entry.valueOf(CALLS) + "]");
    List<String> methods = EarlyTexts.items(entry.valueOf(METHODS));
    if (texts.size() != methods.size()) {
      throw tooLittle();
    }
    EarlyCalls calls = new EarlyCalls(wanted, entry, texts, methods, key);
    List<StateLayout.Field> fields =
        new EarlyFields(wanted, stored, row, framed.size()).read(calls.current);
    return layout(
        entry,
        key,
        row,
        framed.size(),
        false,
        fields,
        calls.read(),
        Meaning.of(Stream.empty(), entry.meaning()));
  }

  /** Empty where the rows are stored as bytes, as those of some types are. */
  private static Optional<StructType> rowsIn(DataType cell) {
    if (cell instanceof StructType log) {
      return rowsIn(log.apply("newest").dataType());
    }
    return cell instanceof ArrayType rows
        ? Optional.of((StructType) rows.elementType())
        : Optional.empty();
  }

  /** Spark numbers operators from the top down, as a manifest lists its windows. */
  private Optional<StructType> storedKeyType() {
    SparkSession session = SparkSession.active();
    String checkpoint = stored.resumption().checkpoint();
    int windows = 0;
    for (int operator = 0; hasOperator(session, checkpoint, operator); operator++) {
      Optional<StructType> type = keyTypeOf(session, checkpoint, operator);
      if (type.isPresent() && windows++ == stored.index()) {
        return type.filter(
            key ->
                rowsIn(key.apply("held_rows").dataType())
                    .filter(row -> row.catalogString().equals(entry.valueOf("row")))
                    .isPresent());
      }
    }
    return Optional.empty();
  }

  private static boolean hasOperator(SparkSession session, String checkpoint, int operator) {
    Path folder = new Path(checkpoint, "state/" + operator);
    try {
      return folder.getFileSystem(session.sessionState().newHadoopConf()).exists(folder);
    } catch (IOException failure) {
      throw Errors.unchecked(failure);
    }
  }

  private static Optional<StructType> keyTypeOf(
      SparkSession session, String checkpoint, int operator) {
    try {
      StructType state =
          session
              .read()
              .format("statestore")
              .option("operatorId", operator)
              .option("stateVarName", "keys_v1")
              .load(checkpoint)
              .schema();
      return Optional.of((StructType) state.apply("value").dataType());
    } catch (Exception anotherOperator) {
      LoggerFactory.getLogger(EarlyLayout.class)
          .debug("Operator {} is no window.", operator, anotherOperator);
      return Optional.empty();
    }
  }

  private RuntimeException tooLittle() {
    return stored
        .resumption()
        .refusal(
            ("The calls or the columns of the window with PARTITION BY %s have changed, and an earlier release recorded too"
                    + " little of them. Start the stream once with its old query, and then change it.")
                .formatted(entry.valueOf(StoredWindow.PARTITION_BY)));
  }
}
