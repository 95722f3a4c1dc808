package dev.sash.catalyst.shim.major;

import java.net.URL;
import org.apache.spark.sql.SparkSession;

/** In Spark 3.5 all sessions share their jars. */
public final class SessionJars {
  private SessionJars() {}

  public static void add(SparkSession session, URL jar) {
    session.sparkContext().addJar(jar.toString());
  }
}
