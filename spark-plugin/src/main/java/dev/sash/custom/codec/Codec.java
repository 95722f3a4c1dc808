package dev.sash.custom.codec;

import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Converts between one Java type and the Catalyst values of one SQL type. */
public final class Codec {
  private final DataType type;
  private final Function<Object, Object> encoder;
  private final Function<Object, Object> decoder;

  private Codec(DataType type, Function<Object, Object> encoder, Function<Object, Object> decoder) {
    this.type = type;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  @SuppressWarnings("unchecked") // Callers pair each codec with values of its own type.
  static <J, C> Codec of(DataType type, Function<J, C> encoder, Function<C, J> decoder) {
    return new Codec(type, (Function<Object, Object>) encoder, (Function<Object, Object>) decoder);
  }

  public DataType type() {
    return type;
  }

  public @Nullable Object encode(@Nullable Object value) {
    return value == null ? null : encoder.apply(value);
  }

  public @Nullable Object decode(@Nullable Object value) {
    return value == null ? null : decoder.apply(value);
  }
}
