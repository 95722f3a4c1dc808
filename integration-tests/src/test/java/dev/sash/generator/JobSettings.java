package dev.sash.generator;

import dev.sash.settings.Switches;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings of a generated job.
 *
 * @param shared those that can change the layout of rows, which the baseline has too
 * @param sashs those that must change nothing
 */
record JobSettings(Map<String, String> shared, Map<String, String> sashs) {
  static final String COALESCING = "spark.sql.adaptive.coalescePartitions.enabled";

  private static final String PARTITIONS = "spark.sql.shuffle.partitions";

  /** Above this Spark's shuffle writer sorts, and so needs some of a task's memory. */
  private static final int BYPASS_THRESHOLD = 200;

  static JobSettings of(Dice dice, boolean heavy) {
    Map<String, String> shared = new TreeMap<>();
    boolean many = dice.chance(heavy ? 75 : 5);
    shared.put(PARTITIONS, many ? dice.oneOf("201", "256") : dice.oneOf("4", "2", "7"));
    shared.put("spark.sql.legacy.bucketedTableScan.outputOrdering", "true");
    draw(dice, shared, many ? 5 : 20, "spark.sql.adaptive.enabled", "false");
    // Coalescing goes by bytes, which leaves little of a layout determined.
    draw(dice, shared, many ? 10 : 60, COALESCING, "false");
    draw(dice, shared, heavy ? 100 : 30, "spark.sql.autoBroadcastJoinThreshold", "-1");
    draw(dice, shared, 10, "spark.sql.optimizer.windowGroupLimitThreshold", "-1");
    draw(dice, shared, 10, "spark.sql.codegen.wholeStage", "false");

    Map<String, String> sashs = new TreeMap<>();
    draw(dice, sashs, 90, Switches.SPREAD_MIN_ROWS.key(), dice.oneOf("1", "2000"));
    draw(dice, sashs, 10, Switches.TOTALS_MAX_KEYS.key(), "5");
    draw(dice, sashs, 10, "spark.sql.windowExec.buffer.spill.threshold", "1000");
    draw(dice, sashs, 4, "spark.sash.windowSort.enabled", "false");
    Switches.flags().forEach(flag -> draw(dice, sashs, 3, flag.key(), "false"));
    return new JobSettings(shared, sashs);
  }

  boolean hasManyPartitions() {
    return Integer.parseInt(shared.get(PARTITIONS)) > BYPASS_THRESHOLD;
  }

  private static void draw(
      Dice dice, Map<String, String> settings, int percent, String key, String value) {
    if (dice.part(key).chance(percent)) {
      settings.put(key, value);
    }
  }
}
