package dev.sash.catalyst.shim;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import scala.Option;
import scala.collection.immutable.Seq;

/** The namespaces of {@code SET PATH}, which came with Spark 4.2. */
public final class FunctionPath {
  private static final String ENABLED = "spark.sql.path.enabled";
  private static final boolean SUPPORTED = ConfigEntry.findEntry(ENABLED) != null;

  private FunctionPath() {}

  public static boolean isUsed(SparkSession session) {
    return SUPPORTED && Boolean.parseBoolean(session.conf().get(ENABLED));
  }

  /** Where an unqualified name is sought, in order, in a session that uses a path. */
  @SuppressWarnings("unchecked") // Spark's methods have these types.
  public static List<List<String>> of(SparkSession session, Optional<CatalogTable> view) {

    try {
      Object pinned = Option.empty();
      if (view.isPresent()
          && MethodUtils.invokeMethod(view.get(), "viewStoredResolutionPath")
              instanceof scala.Some<?> text) {
        pinned =
            MethodUtils.invokeStaticMethod(
                CatalogManager.class, "deserializePathEntries", text.get());
      }
      Object path =
          MethodUtils.invokeMethod(
              session.sessionState().catalogManager(),
              "resolutionPathEntriesForAnalysis",
              pinned,
              view.map(CatalogTable::viewCatalogAndNamespace).orElse(Scala.seqOf()));
      return Scala.list((Seq<Seq<String>>) path).stream().map(Scala::<String>list).toList();
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot read this Spark's SQL path", failure);
    }
  }
}
