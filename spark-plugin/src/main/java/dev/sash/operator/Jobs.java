package dev.sash.operator;

import dev.sash.catalyst.Scala;
import java.io.Serializable;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.Utils;
import scala.Function2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** The jobs that learn something about a window's rows before the window runs. */
public final class Jobs {
  private Jobs() {}

  /** What a task makes of one partition. */
  public interface Task<T extends Serializable> extends Serializable {
    T run(int partition, Iterator<InternalRow> rows);
  }

  /** Runs the task on the partitions from {@code first} to before {@code end}. */
  public static <T extends Serializable> List<T> run(
      RDD<InternalRow> input, int first, int end, Class<T> type, Task<T> task) {
    // Results travel as bytes, since a session may demand that Kryo knows every class.
    byte[][] results =
        (byte[][])
            input
                .sparkContext()
                .runJob(
                    input,
                    (Function2<TaskContext, Iterator<InternalRow>, byte[]> & Serializable)
                        (context, rows) ->
                            SerializationUtils.serialize(task.run(context.partitionId(), rows)),
                    Scala.<Object>seq(IntStream.range(first, end).boxed().toList()),
                    ClassTag.<byte[]>apply(byte[].class));
    return Arrays.stream(results)
        .map(bytes -> type.cast(Utils.deserialize(bytes, Jobs.class.getClassLoader())))
        .toList();
  }

  /**
   * The value, or nothing if the data make it fail, as by an overflow. Whether that is an error of
   * the query is for the window itself to find: its order of rows may have none.
   */
  public static <T> Optional<T> unlessItFails(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (ArithmeticException | IllegalArgumentException | DateTimeException failure) {
      return Optional.empty();
    }
  }
}
