package dev.sash.over.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sash.catalyst.error.Errors;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * How one window's state lies, from some micro-batch on. A manifest holds it as JSON, so the names
 * of these components, and of those within them, are a stored format.
 *
 * @param number tells its variables from those of the window's other layouts
 * @param keyType the JSON of the type of a key's row
 * @param rowType and of the rows that it holds, of which frames keep the first {@code framedFields}
 * @param keys the options of the window's keys and order
 * @param zone the session's, if a frame follows its calendar, or else empty
 * @param rowLimit if positive, a key's later rows were dropped at some time, and are not counted
 * @param dropsRows whether they still are
 */
record StateLayout(
    int number,
    long firstBatch,
    String keyType,
    String rowType,
    int framedFields,
    boolean hasCollections,
    List<Field> fields,
    List<StoredCall> calls,
    Meaning keys,
    String zone,
    long headStart,
    long idleTimeout,
    boolean endsWithPeriod,
    int rowLimit,
    boolean dropsRows,
    WarmUps warmUps) {
  /** One with a {@code warmUp} other than 0 may be null in the rows from before that layout. */
  record Field(Meaning meaning, int warmUp) {}

  /** One with a {@code warmUp} other than 0 was added by that layout, and lacks earlier rows. */
  record StoredCall(Meaning meaning, String method, Reach reach, Place place, int warmUp) {}

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  static StateLayout fromJson(JsonNode stored) throws JsonProcessingException {
    return JSON.treeToValue(stored, StateLayout.class);
  }

  JsonNode toJson() {
    try {
      // As it will be read, so that an entry that has not changed is equal to the stored one.
      return JSON.readTree(JSON.writeValueAsString(this));
    } catch (JsonProcessingException failure) {
      throw Errors.unchecked(failure);
    }
  }

  StructType keyStruct() {
    return (StructType) DataType.fromJson(keyType);
  }

  StructType rowStruct() {
    return (StructType) DataType.fromJson(rowType);
  }

  boolean anyCall(Predicate<Reach> test) {
    return calls.stream().map(StoredCall::reach).anyMatch(test);
  }
}
