package dev.sash.catalyst.shim;

import dev.sash.catalyst.Scala;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.state.StateStore$;
import org.apache.spark.sql.execution.streaming.state.StateStoreProvider;

/** The state stores that executors keep for a while after their run has ended. */
public final class LoadedStores {
  private LoadedStores() {}

  /**
   * Has those of a checkpoint upload now what they else would within a minute. Spark cannot address
   * an executor, so this takes a task for each core, and may miss one that is busy.
   */
  public static void uploadSnapshots(SparkSession session, Path checkpoint) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
    int tasks = context.defaultParallelism();
    String state = new Path(checkpoint, "state").toString();
    context.parallelize(Collections.nCopies(tasks, state), tasks).foreach(LoadedStores::uploadHere);
  }

  private static synchronized void uploadHere(String state) {
    for (StateStoreProvider store : loaded()) {
      if (new Path(store.stateStoreId().checkpointRootLocation()).equals(new Path(state))) {
        store.doMaintenance();
      }
    }
  }

  @SuppressWarnings("unchecked") // Spark declares it so.
  private static List<StateStoreProvider> loaded() {
    try {
      var stores =
          (scala.collection.Map<?, StateStoreProvider>)
              FieldUtils.readField(StateStore$.MODULE$, "loadedProviders", true);
      synchronized (stores) {
        return Scala.list(stores.values().toList());
      }
    } catch (IllegalAccessException | IllegalArgumentException failure) {
      throw new LinkageError("This Spark has no list of loaded state stores", failure);
    }
  }
}
