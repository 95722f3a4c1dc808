package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.SparkSession;

/** In Spark 3.5 all sessions share their jars. */
public final class SessionJars {
  private SessionJars() {}

  public static void addWith(SparkSession session, Runnable action) {
    action.run();
  }
}
