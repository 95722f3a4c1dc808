package dev.sash.custom.exec;

import dev.sash.catalyst.shim.major.SessionJars;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.classic.SparkSession;

/**
 * Spark runs a stream in a clone of its session. The clone's executors get the jars of --jars, but
 * not those of ADD JAR.
 */
final class AddedJars {
  private static final Set<SparkSession> SERVED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private AddedJars() {}

  /** If ADD JAR supplied the class, sends all such jars, since it may need the others. */
  static void sendToExecutors(SparkSession stream, Class<?> function) {
    URLClassLoader added = stream.sharedState().jarClassLoader();
    if (added.equals(function.getClassLoader()) && SERVED.add(stream)) {
      for (URL jar : added.getURLs()) {
        SessionJars.addWith(stream, () -> stream.sparkContext().addJar(jar.toString()));
      }
    }
  }
}
