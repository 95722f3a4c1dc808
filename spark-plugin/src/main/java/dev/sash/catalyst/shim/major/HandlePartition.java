package dev.sash.catalyst.shim.major;

import dev.sash.catalyst.state.WholeStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.apache.spark.sql.execution.streaming.state.UnsafeRowPair;
import org.apache.spark.sql.streaming.StatefulProcessorHandle;
import scala.Function1;
import scala.collection.Iterator;

/**
 * The store behind a task's handle. Spark shows a processor only the keys that have a row or a
 * timer, so a silent key could else never be reached. The handle's classes moved in Spark 4.1.
 */
record HandlePartition(StatefulProcessorHandle handle) implements WholeStore {
  @Override
  public long batch() {
    return handle.getQueryInfo().getBatchId();
  }

  @Override
  public Path checkpoint() {
    return new Path(((StateStore) field("store")).id().checkpointRootLocation()).getParent();
  }

  @Override
  public void forEachKey(String variable, Consumer<InternalRow> action) {
    try {
      Iterator<?> pairs =
          (Iterator<?>) MethodUtils.invokeMethod(field("store"), "iterator", variable);
      if (pairs.hasNext()) {
        // Spark refuses timers until the processor has opened, and new variables after that.
        setState("INITIALIZED");
        visit(pairs, action);
        setState("CREATED");
      }
    } catch (InvocationTargetException failure) {
      throw new IllegalStateException(
          "Cannot list the keys of the state store", failure.getCause());
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot list the keys of this Spark's state store", failure);
    }
  }

  private void visit(Iterator<?> pairs, Consumer<InternalRow> action)
      throws ReflectiveOperationException {
    ExpressionEncoder<?> encoder = (ExpressionEncoder<?>) field("keyEncoder");
    Function1<InternalRow, ?> reader = encoder.createDeserializer();
    Class<?> tracker = sibling("ImplicitGroupingKeyTracker");
    Method setKey = tracker.getMethod("setImplicitKey", Object.class);
    try {
      while (pairs.hasNext()) {
        TaskContext.get().killTaskIfInterrupted();
        InternalRow key = (InternalRow) reader.apply(((UnsafeRowPair) pairs.next()).key().copy());
        setKey.invoke(null, key);
        action.accept(key);
      }
    } finally {
      tracker.getMethod("removeImplicitKey").invoke(null);
    }
  }

  @Override
  public void drop(String variable) {
    handle.deleteIfExists(variable);
  }

  private void setState(String name) throws ReflectiveOperationException {
    Object state = sibling("StatefulProcessorHandleState").getMethod(name).invoke(null);
    MethodUtils.invokeMethod(handle, "setHandleState", state);
  }

  private Class<?> sibling(String name) throws ClassNotFoundException {
    Class<?> own = handle.getClass();
    return Class.forName(own.getPackageName() + "." + name, true, own.getClassLoader());
  }

  private Object field(String name) {
    try {
      return FieldUtils.readField(handle, name, true);
    } catch (IllegalAccessException | IllegalArgumentException failure) {
      throw new LinkageError("This Spark's handle of state has no " + name, failure);
    }
  }
}
