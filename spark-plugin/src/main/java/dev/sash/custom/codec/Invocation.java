package dev.sash.custom.codec;

import dev.sash.trigger.BoundFunction;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Map;

/**
 * What it takes to make a call's function again in another JVM. No user's object is serialised.
 *
 * @param constants the Java values of the constants that the call gives, by name
 */
public record Invocation(
    String name, Definition definition, Map<String, Object> constants, ZoneId zone)
    implements Serializable {

  public FunctionClass load() {
    return FunctionClass.load(name, definition);
  }

  public BoundFunction<?, ?> bind(FunctionClass loaded) {
    return new BoundFunction<>(name, loaded.function(), constants, zone);
  }
}
