package dev.sash.testing;

import java.util.regex.Pattern;

/** Lets one test serve every supported Spark. */
public final class SparkVersion {
  private static final String VERSION = org.apache.spark.package$.MODULE$.SPARK_VERSION();

  /** What Spark 3.5 has no substitute for. */
  private static final Pattern FROM_4_0 =
      Pattern.compile("(?is)\\bCOLLATE\\b|listagg|parse_json|\\bmode\\((\\)|[^)]*, true)");

  private SparkVersion() {}

  /** The version is a major and a minor number, such as "4.2". */
  public static boolean isAtLeast(String version) {
    return VERSION.compareTo(version) >= 0;
  }

  public static boolean accepts(String sql) {
    return isAtLeast("4.0") || !FROM_4_0.matcher(sql).find();
  }

  /** Without its collations, where this Spark has none. */
  public static String portable(String sql) {
    return isAtLeast("4.0") ? sql : sql.replaceAll(" COLLATE \\w+", "");
  }
}
