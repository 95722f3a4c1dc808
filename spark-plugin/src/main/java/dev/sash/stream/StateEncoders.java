package dev.sash.stream;

import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.state.RowEncoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Encoders whose objects are internal rows, so no value is converted on its way to the store.
 *
 * <p>Spark derives an Avro schema from each schema of state, and fails where there is none. Such a
 * field is stored as {@link Packing} bytes. Which fields those are is part of every stored format.
 */
final class StateEncoders {
  private static final String ENCODING = "spark.sql.streaming.stateStore.encodingFormat";
  private static final Set<DataType> AVRO_SCALARS =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);
  private static final Pattern AVRO_NAME =
      Pattern.compile("(?!(?:null|boolean|int|long|float|double|bytes|string)$)[A-Za-z_]\\w*");

  private final boolean packsSmallIntegers;
  private final boolean packsCollections;

  private StateEncoders(boolean packsSmallIntegers, boolean packsCollections) {
    this.packsSmallIntegers = packsSmallIntegers;
    this.packsCollections = packsCollections;
  }

  /** For Spark's default encoding of state. */
  static StateEncoders forUnsafeRows() {
    return new StateEncoders(false, false);
  }

  /**
   * For a running stream, whose settings have the checkpoint's encoding. Spark can derive an Avro
   * schema for TINYINT and SMALLINT, but cannot read them back.
   */
  static StateEncoders forRunningStream() {
    return forRunningStream(false);
  }

  /** Nor can it write a null in an array or a map. */
  static StateEncoders forRunningStream(boolean nullsInCollections) {
    boolean avro = SQLConf.get().getConfString(ENCODING, "unsaferow").equalsIgnoreCase("avro");
    return new StateEncoders(avro, avro && nullsInCollections);
  }

  RowEncoding of(StructType schema) {
    Expression row = new BoundReference(0, schema, true);
    StructType stored = new StructType();
    List<Expression> written = new ArrayList<>();
    List<Expression> read = new ArrayList<>();
    for (StructField field : schema.fields()) {
      int ordinal = stored.size();

      Expression value = stored(Structs.field(row, ordinal));
      stored = stored.add(field.name(), value.dataType());
      written.add(value);
      read.add(restored(new BoundReference(ordinal, value.dataType(), true), field.dataType()));
    }
    List<String> names = List.of(schema.fieldNames());
    return new RowEncoding(stored, Structs.of(names, written), Structs.of(names, read));
  }

  Expression stored(Expression value) {
    return fitsAvro(value.dataType()) ? value : new Packing(value, value.dataType(), true);
  }

  Expression restored(Expression stored, DataType type) {
    return fitsAvro(type) ? stored : new Packing(stored, type, false);
  }

  boolean fitsAvro(DataType type) {
    if (type instanceof ByteType || type instanceof ShortType) {
      return !packsSmallIntegers;
    }
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fieldNames()).distinct().count() == struct.size()
          && Arrays.stream(struct.fields())
              .allMatch(
                  field -> AVRO_NAME.matcher(field.name()).matches() && fitsAvro(field.dataType()));
    }
    if (type instanceof ArrayType array) {
      return !packsCollections && fitsAvro(array.elementType());
    }
    if (type instanceof MapType map) {
      return !packsCollections
          && map.keyType().equals(DataTypes.StringType)
          && fitsAvro(map.valueType());
    }
    return type instanceof NumericType || AVRO_SCALARS.contains(type);
  }
}
