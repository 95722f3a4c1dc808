package dev.sash.generator;

import static dev.sash.generator.Relation.concat;
import static dev.sash.generator.Relation.list;

import dev.sash.settings.Setting;
import dev.sash.settings.Switches;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A generated query with its table and settings.
 *
 * @param shared the settings that can change an answer, which the baseline has too
 * @param settings those that must not
 * @param rowsPerSpill after how many rows a sort must spill
 */
record Trial(
    Source source,
    String sql,
    List<Field> fields,
    Map<String, String> shared,
    Map<String, String> settings,
    int rowsPerSpill) {

  /** Each with its values. The first is the one that a reduced trial has. */
  private static final Map<String, List<String>> SHARED =
      Map.of(
          "spark.sql.ansi.enabled", List.of("true", "false"),
          "spark.sql.session.timeZone", List.of("UTC", "Europe/Berlin"));

  /** A trial leaves most of these alone. */
  private static final Map<String, List<String>> SETTINGS =
      Map.ofEntries(
          Map.entry("spark.sql.adaptive.enabled", List.of("false")),
          Map.entry("spark.sql.adaptive.coalescePartitions.enabled", List.of("false")),
          Map.entry("spark.sql.autoBroadcastJoinThreshold", List.of("-1")),
          Map.entry("spark.sql.codegen.wholeStage", List.of("false")),
          Map.entry("spark.sql.codegen.factoryMode", List.of("NO_CODEGEN")),
          Map.entry("spark.sql.shuffle.partitions", List.of("1", "3", "7")),
          Map.entry("spark.sql.parquet.columnarReaderBatchSize", List.of("50")),
          Map.entry("spark.sql.optimizer.windowGroupLimitThreshold", List.of("-1")),
          Map.entry("spark.sql.windowExec.buffer.spill.threshold", List.of("100", "7")));

  static Trial of(Dice dice) {
    Source source = Source.of(dice.part("source"));
    Relation relation = around(dice.part("before"), source.relation());
    for (Dice step : dice.parts("inner", 1, 30)) {
      relation = around(step, window(step, relation));
    }
    relation = around(dice.part("after"), window(dice.part("window"), relation));

    List<Field> fields = concat(relation.results(), relation.identity());
    for (Dice more : dice.parts("field", 4, 40)) {
      fields = concat(fields, List.of(more.pick(relation.fields())));
    }
    Map<String, String> shared = new TreeMap<>();
    SHARED.forEach((key, values) -> shared.put(key, dice.part(key).pick(values)));
    int rowsPerSpill = dice.part("spill").chance(15) ? 5 + source.rows() / 9 : Integer.MAX_VALUE;
    String sql = "SELECT " + list(fields) + " FROM " + relation.from();
    return new Trial(source, sql, fields, shared, settings(dice.part("settings")), rowsPerSpill);
  }

  /** Whether every window must run on Sash. */
  boolean hasEveryFlagOn() {
    return Switches.flags().stream().noneMatch(flag -> settings.containsKey(flag.key()));
  }

  /** Statements that show the trial in bin/sash-sql. */
  String script() {
    StringBuilder script = new StringBuilder();
    if (rowsPerSpill < Integer.MAX_VALUE) {
      script.append(
          "-- --conf spark.shuffle.spill.numElementsForceSpillThreshold=" + rowsPerSpill + "\n");
    }
    Stream.of(shared, settings)
        .forEach(
            map -> map.forEach((key, value) -> script.append("SET " + key + "=" + value + ";\n")));
    return script
        .append(source.parquet() ? "CREATE TABLE t USING parquet" : "CREATE TEMPORARY VIEW t")
        .append(" AS " + source.sql(sql) + ";\n" + Call.forSash(sql) + ";")
        .toString();
  }

  private static Relation window(Dice dice, Relation input) {
    WindowStep step = dice.chance(50) ? dice.oneOf(WindowStep.values()) : WindowStep.OVER;
    return step.apply(dice.part("step"), input);
  }

  private static Relation around(Dice dice, Relation input) {
    Relation relation = input;
    for (Dice step : dice.parts("plain", 2, 22)) {
      relation = step.oneOf(PlainStep.values()).apply(step, relation);
    }
    return relation;
  }

  private static Map<String, String> settings(Dice dice) {
    Map<String, String> settings = new TreeMap<>();
    SETTINGS.forEach(
        (key, values) -> {
          Dice setting = dice.part(key);
          if (setting.chance(25)) {
            settings.put(key, setting.pick(values));
          }
        });
    Stream.concat(
            Switches.flags().stream().map(Setting::key), Stream.of("spark.sash.windowSort.enabled"))
        .filter(flag -> dice.part(flag).chance(6))
        .forEach(flag -> settings.put(flag, "false"));
    Dice spread = dice.part("spread");
    if (spread.chance(50)) {
      settings.put("spark.sash.spread.minRows", "1");
      settings.putIfAbsent("spark.sql.shuffle.partitions", spread.oneOf("3", "7"));
    }
    return settings;
  }
}
