package dev.sash.trigger;

import dev.sash.api.FiringTime;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The component of a result record that is marked {@link FiringTime}. */
public record FiringTimeColumn(int index, Function<Object, @Nullable Object> accessor) {
  public static Optional<FiringTimeColumn> in(Class<? extends Record> result) {
    RecordComponent[] components = result.getRecordComponents();
    int[] marked =
        IntStream.range(0, components.length)
            .filter(index -> components[index].isAnnotationPresent(FiringTime.class))
            .toArray();
    if (marked.length == 0) {
      return Optional.empty();
    }
    if (marked.length > 1 || components[marked[0]].getType() != Instant.class) {
      throw new IllegalArgumentException(
          "In " + result.getName() + ", @FiringTime may mark only one component, an Instant.");
    }
    return Optional.of(
        new FiringTimeColumn(marked[0], RecordAccess.accessor(components[marked[0]])));
  }

  @Nullable Object read(Record result) {
    return accessor.apply(result);
  }
}
