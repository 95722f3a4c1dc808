package dev.sash.catalyst.shim.major;

import java.net.URL;
import org.apache.spark.sql.classic.SparkSession;
import scala.runtime.BoxedUnit;

/** Spark 4 keeps the jars of each session apart. */
public final class SessionJars {
  private SessionJars() {}

  /** Sends a jar to the executors that work for this session. */
  public static void add(org.apache.spark.sql.SparkSession session, URL jar) {
    ((SparkSession) session)
        .artifactManager()
        .withResources(
            () -> {
              session.sparkContext().addJar(jar.toString());
              return BoxedUnit.UNIT;
            });
  }
}
