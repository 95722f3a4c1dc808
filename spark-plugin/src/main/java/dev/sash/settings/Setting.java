package dev.sash.settings;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.internal.config.ConfigBuilder;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.internal.config.FallbackConfigEntry;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A session setting. It is registered with Spark, so {@code SET} refuses a bad value at once and
 * {@code SET -v} lists it.
 */
public final class Setting<T> {
  private static final Map<String, Setting<?>> DEFINED = new ConcurrentSkipListMap<>();

  private final ConfigEntry<?> entry;
  private final Class<T> type;

  private Setting(
      String key,
      Class<T> type,
      String description,
      Function<ConfigBuilder, ConfigEntry<?>> define) {
    // Spark refuses a second definition, and the jar may be loaded by more than one class loader.
    ConfigEntry<?> known = ConfigEntry.findEntry(key);
    this.entry = known != null ? known : define.apply(SQLConf.buildConf(key).doc(description));
    this.type = type;
  }

  public static Setting<Boolean> flag(String key, boolean defaultValue, String description) {
    return define(
        new Setting<>(
            key,
            Boolean.class,
            description,
            builder -> builder.booleanConf().createWithDefault(defaultValue)));
  }

  public static Setting<Integer> positive(String key, int defaultValue, String description) {
    return define(
        new Setting<>(
            key,
            Integer.class,
            description,
            builder ->
                builder
                    .intConf()
                    .checkValue(value -> (int) value > 0, "Use 1 or more.")
                    .createWithDefault(defaultValue)));
  }

  public static Setting<String> text(
      String key, String defaultValue, Predicate<String> isValid, String cure, String description) {
    return define(
        new Setting<>(
            key,
            String.class,
            description,
            builder ->
                builder
                    .stringConf()
                    .checkValue(isValid::test, cure)
                    .createWithDefault(defaultValue)));
  }

  /** A setting that has this one's value until it is set itself. */
  Setting<T> follower(String key, String description) {
    return define(new Setting<>(key, type, description, builder -> builder.fallbackConf(entry)));
  }

  /** The settings of the classes that have been initialised, by key. */
  public static List<Setting<?>> defined() {
    return List.copyOf(DEFINED.values());
  }

  private static <T> Setting<T> define(Setting<T> setting) {
    DEFINED.put(setting.key(), setting);
    return setting;
  }

  public String key() {
    return entry.key();
  }

  /** A value, or the key of the setting that this one follows. */
  public String defaultValue() {
    return entry instanceof FallbackConfigEntry<?> follower
        ? follower.fallback().key()
        : entry.defaultValueString();
  }

  public String description() {
    return entry.doc();
  }

  public T get(SQLConf conf) {
    return type.cast(conf.getConf(entry));
  }
}
