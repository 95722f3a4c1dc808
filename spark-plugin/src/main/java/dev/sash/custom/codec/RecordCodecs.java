package dev.sash.custom.codec;

import static java.util.Objects.requireNonNull;

import dev.sash.trigger.RecordAccess;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Derives a schema and a codec from a user's record. */
final class RecordCodecs {
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

  private final Map<Class<?>, Codec> scalars;
  private final Set<Class<?>> enclosing = new HashSet<>();

  private RecordCodecs(Map<Class<?>, Codec> scalars) {
    this.scalars = scalars;
  }

  static Codec forResult(Class<? extends Record> result) {
    return new RecordCodecs(ScalarCodecs.SQL).struct(result);
  }

  static Codec forState(Class<? extends Record> state) {
    return new RecordCodecs(ScalarCodecs.EXACT).struct(state);
  }

  private Codec of(Type type, RecordComponent component) {
    if (type instanceof Class<?> plain) {
      Codec scalar = scalars.get(ClassUtils.primitiveToWrapper(plain));
      if (scalar != null) {
        return scalar;
      } else if (plain.isEnum()) {
        return enumeration(plain);
      } else if (plain.isRecord()) {
        return struct(plain);
      }
    } else if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(List.class)) {
        return list(of(arguments[0], component));
      } else if (generic.getRawType().equals(Map.class)) {
        return map(of(arguments[0], component), of(arguments[1], component));
      }
    }
    throw new IllegalArgumentException(
        "%s.%s holds a %s, which has no SQL type. Use a scalar, an enum, a List, a Map or a record."
            .formatted(
                component.getDeclaringRecord().getName(), component.getName(), type.getTypeName()));
  }

  private Codec struct(Class<?> type) {
    if (!enclosing.add(type)) {
      throw new IllegalArgumentException(type.getName() + " contains itself, so has no schema.");
    }
    RecordComponent[] components = type.getRecordComponents();
    Codec[] fields = new Codec[components.length];
    List<Function<Object, @Nullable Object>> accessors = new ArrayList<>();
    StructType schema = new StructType();
    for (int index = 0; index < components.length; index++) {
      fields[index] = of(components[index].getGenericType(), components[index]);
      accessors.add(RecordAccess.accessor(components[index]));
      String name = WORD_START.matcher(components[index].getName()).replaceAll("_");
      schema = schema.add(name.toLowerCase(Locale.ROOT), fields[index].type());
    }
    enclosing.remove(type);
    Function<Object, @Nullable Object> constructor = RecordAccess.constructor(type);
    return Codec.<Object, InternalRow>of(
        schema,
        value -> {
          Object[] encoded = new Object[fields.length];
          for (int index = 0; index < fields.length; index++) {
            encoded[index] = fields[index].encode(accessors.get(index).apply(value));
          }
          return new GenericInternalRow(encoded);
        },
        row -> {
          Object[] decoded = new Object[fields.length];
          for (int index = 0; index < fields.length; index++) {
            decoded[index] = fields[index].decode(row.get(index, fields[index].type()));
          }
          return requireNonNull(constructor.apply(decoded));
        });
  }

  private static Codec enumeration(Class<?> type) {
    Map<String, Enum<?>> byName =
        Arrays.stream(type.getEnumConstants())
            .map(constant -> (Enum<?>) constant)
            .collect(Collectors.toMap(Enum::name, constant -> constant));
    return Codec.<Enum<?>, UTF8String>of(
        DataTypes.StringType,
        constant -> UTF8String.fromString(constant.name()),
        name ->
            requireNonNull(
                byName.get(name.toString()), () -> type.getName() + " no longer has " + name));
  }

  private static Codec list(Codec element) {
    return Codec.<Collection<?>, ArrayData>of(
        DataTypes.createArrayType(element.type()),
        values -> encodeAll(values, element),
        array -> decodeAll(array, element));
  }

  private static Codec map(Codec key, Codec value) {
    return Codec.<Map<?, ?>, MapData>of(
        DataTypes.createMapType(key.type(), value.type()),
        map -> {
          map.keySet().forEach(each -> requireNonNull(each, "A map has a null key."));
          return new ArrayBasedMapData(
              encodeAll(map.keySet(), key), encodeAll(map.values(), value));
        },
        data -> {
          Iterator<@Nullable Object> values = decodeAll(data.valueArray(), value).iterator();
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          decodeAll(data.keyArray(), key).forEach(each -> map.put(each, values.next()));
          return map;
        });
  }

  private static ArrayData encodeAll(Collection<?> values, Codec element) {
    return new GenericArrayData(values.stream().map(element::encode).toArray());
  }

  private static List<@Nullable Object> decodeAll(ArrayData array, Codec element) {
    List<@Nullable Object> values = new ArrayList<>(array.numElements());
    for (int index = 0; index < array.numElements(); index++) {
      values.add(element.decode(array.get(index, element.type())));
    }
    return values;
  }
}
