package dev.sash.catalyst.shim;

/** Since 4.1, an aggregation leaves its state store with the thread, for its own writing half. */
public final class ReadStores {
  private static final String TRACKER =
      "org.apache.spark.sql.execution.streaming.state.StateStoreThreadLocalTracker$";

  private ReadStores() {}

  /** Has this thread's next stateful operator open a store of its own. */
  public static void forget() {
    try {
      Class<?> tracker = Class.forName(TRACKER);
      tracker.getMethod("clearStore").invoke(tracker.getField("MODULE$").get(null));
    } catch (ClassNotFoundException earlierSpark) {
      // It leaves nothing with the thread.
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("This Spark cannot clear a thread's state store", failure);
    }
  }
}
