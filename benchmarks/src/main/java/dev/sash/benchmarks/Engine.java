package dev.sash.benchmarks;

import java.util.HashMap;
import java.util.Map;

/**
 * A way to run a query on Spark.
 *
 * @param settings session settings, on top of Sash switched off
 */
record Engine(String name, Map<String, String> settings) {
  static final String SWITCH = "spark.sash.enabled";
  static final Engine SPARK = new Engine("Spark", Map.of());
  static final Engine SEGMENT_TREE =
      new Engine("segment tree", Map.of("spark.sql.window.segmentTree.enabled", "true"));
  static final Engine SASH = new Engine("Sash", Map.of(SWITCH, "true"));
  static final Engine SPARKS_SORT =
      SASH.with("spark.sash.windowSort.enabled", false)
          .with("spark.sash.exchange.enabled", false)
          .named("Sash, Spark's sort");

  Engine with(String key, Object value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(key, value.toString());
    return new Engine(name, more);
  }

  Engine named(String newName) {
    return new Engine(newName, settings);
  }

  Engine withPartitions(int partitions) {
    return with("spark.sql.shuffle.partitions", partitions);
  }

  /** Without the settings that the other suites change. */
  Engine atDefaults() {
    return withPartitions(200).with("spark.sql.parquet.outputTimestampType", "INT96");
  }

  /** An adaptive plan shows some of a plugin's operators only once it has run. */
  Engine withStaticPlan() {
    return with("spark.sql.adaptive.enabled", false);
  }

  Engine onRocksDb() {
    return with("spark.sql.streaming.stateStore.rocksdb.changelogCheckpointing.enabled", true)
        .with(
            "spark.sql.streaming.stateStore.providerClass",
            "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider");
  }

  boolean isSash() {
    return settings.containsKey(SWITCH);
  }
}
