package dev.sash.catalyst.shim;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Spark's {@code CheckpointFileManager}, which moved to another package in 4.1. */
public final class CheckpointFiles {
  private static final String PACKAGE = "org.apache.spark.sql.execution.streaming.";

  private CheckpointFiles() {}

  /** Writes as Spark writes its own logs. It fails if the file exists. */
  public static void createAtomically(SparkSession session, Path file, byte[] content)
      throws IOException {
    write(session, file, content, false);
  }

  /**
   * Likewise, but over the file. Where that cannot be done in one step, the file stays as it is.
   */
  public static void replaceIfPossible(SparkSession session, Path file, byte[] content)
      throws IOException {
    write(session, file, content, true);
  }

  private static void write(SparkSession session, Path file, byte[] content, boolean replaces)
      throws IOException {
    try {
      Object manager =
          MethodUtils.invokeMethod(
              factory(), "create", file.getParent(), session.sessionState().newHadoopConf());
      MethodUtils.invokeMethod(manager, "mkdirs", file.getParent());
      OutputStream out =
          (OutputStream) MethodUtils.invokeMethod(manager, "createAtomic", file, replaces);
      try {
        out.write(content);
        out.close();
      } catch (IOException failure) {
        MethodUtils.invokeMethod(out, "cancel");
        throw failure;
      }
    } catch (InvocationTargetException failure) {
      throw new IOException(
          "Cannot write %s: %s".formatted(file, failure.getCause()), failure.getCause());
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot use this Spark's CheckpointFileManager", failure);
    }
  }

  private static Object factory() throws ReflectiveOperationException {
    Class<?> companion;
    try {
      companion = Class.forName(PACKAGE + "checkpointing.CheckpointFileManager$");
    } catch (ClassNotFoundException earlierSpark) {
      companion = Class.forName(PACKAGE + "CheckpointFileManager$");
    }
    return companion.getField("MODULE$").get(null);
  }
}
