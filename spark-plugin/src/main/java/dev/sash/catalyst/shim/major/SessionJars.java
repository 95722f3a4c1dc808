package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.classic.SparkSession;
import scala.runtime.BoxedUnit;

/** Spark 4 keeps the jars of each session apart. */
public final class SessionJars {
  private SessionJars() {}

  /** The jars and files that the action adds go to the executors that work for this session. */
  public static void addWith(org.apache.spark.sql.SparkSession session, Runnable action) {
    ((SparkSession) session)
        .artifactManager()
        .withResources(
            () -> {
              action.run();
              return BoxedUnit.UNIT;
            });
  }
}
