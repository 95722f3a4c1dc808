package dev.sash.trigger;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes users' records apart and puts them together, whether or not they are public. */
public final class RecordAccess {
  private RecordAccess() {}

  public static Function<Object, @Nullable Object> accessor(RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    try {
      return function(MethodHandles.lookup().unreflect(accessor));
    } catch (IllegalAccessException failure) {
      throw new IllegalArgumentException(failure);
    }
  }

  /** The canonical constructor, as a function of an array of the components. */
  public static Function<Object, @Nullable Object> constructor(Class<?> type) {
    Class<?>[] components =
        Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      Constructor<?> canonical = type.getDeclaredConstructor(components);
      canonical.setAccessible(true);
      return function(
          MethodHandles.lookup()
              .unreflectConstructor(canonical)
              .asFixedArity()
              .asSpreader(Object[].class, components.length));
    } catch (ReflectiveOperationException failure) {
      throw new IllegalArgumentException(failure);
    }
  }

  private static Function<Object, @Nullable Object> function(MethodHandle handle) {
    MethodHandle erased = handle.asType(MethodType.genericMethodType(1));
    return argument -> {
      try {
        return (Object) erased.invokeExact(argument);
      } catch (RuntimeException | Error failure) {
        throw failure;
      } catch (Throwable failure) {
        throw new IllegalStateException(failure);
      }
    };
  }
}
