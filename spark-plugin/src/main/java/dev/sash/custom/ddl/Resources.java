package dev.sash.custom.ddl;

import dev.sash.catalyst.shim.major.SessionJars;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import scala.collection.immutable.Seq;

/** The jars, files and archives of a USING clause. */
final class Resources {
  private Resources() {}

  /** Adds them as ADD JAR, ADD FILE and ADD ARCHIVE do. */
  static void load(SparkSession session, Seq<FunctionResource> resources) {
    if (resources.nonEmpty()) {
      SessionJars.addWith(
          session, () -> session.sessionState().catalog().loadFunctionResources(resources));
    }
  }
}
