package dev.sash.function.aggregate;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a typed imperative aggregate, whose state is an object in one field of the buffer.
 *
 * <p>Spark never updates an object that it has merged into or deserialised, and some functions rely
 * on that: a theta sketch comes back as another class, which takes no rows. Further rows then go
 * into a new object, which is merged in before the state is read.
 */
final class ObjectSteps extends ImperativeSteps {
  private static final DataType ANY_OBJECT = new ObjectType(Object.class);

  /** An object that may not take rows, and the one that has taken them since. */
  private static final class Continued {
    Object earlier;
    @Nullable Object later;
    boolean hasLater;

    Continued(Object earlier) {
      this.earlier = earlier;
    }
  }

  private final TypedImperativeAggregate<Object> function;
  private final int field;
  private @Nullable Class<?> newClass;

  @SuppressWarnings("unchecked") // It is given only its own objects.
  ObjectSteps(int index, TypedImperativeAggregate<?> function, @Nullable Expression filter) {
    super(index, function, filter);
    this.function = (TypedImperativeAggregate<Object>) function;
    this.field = function.mutableAggBufferOffset();
  }

  int field() {
    return field;
  }

  @Override
  void update(InternalRow buffer, InternalRow row) {
    Object state = held(buffer);
    if (state instanceof Continued continued) {
      Object later = continued.hasLater ? continued.later : function.createAggregationBuffer();
      continued.later = function.update(later, row);
      continued.hasLater = true;
    } else {
      buffer.update(field, function.update(state, row));
    }
  }

  @Override
  void merge(InternalRow buffer, InternalRow stored) {
    Object merged = merged(settled(buffer), stored.getBinary(field));
    buffer.update(field, takesRows(merged) ? merged : new Continued(merged));
  }

  void restore(InternalRow buffer, InternalRow stored) {
    buffer.update(field, restored(stored.getBinary(field)));
  }

  /** The bytes may lie in an array that the function writes again. */
  byte[] serialize(InternalRow buffer) {
    return function.serialize(settled(buffer));
  }

  @Nullable Object held(InternalRow buffer) {
    return buffer.get(field, ANY_OBJECT);
  }

  @Override
  @Nullable Object evaluate(InternalRow buffer, boolean keep) {
    Object state = keep ? restored(copyOf(serialize(buffer))) : settled(buffer);
    return function.eval(state instanceof Continued continued ? continued.earlier : state);
  }

  private Object restored(byte[] bytes) {
    Object state = function.deserialize(bytes);
    return takesRows(state)
        ? state
        : new Continued(function.merge(function.createAggregationBuffer(), state));
  }

  private @Nullable Object settled(InternalRow buffer) {
    Object state = held(buffer);
    if (!(state instanceof Continued continued)) {
      return state;
    }
    if (continued.hasLater) {
      continued.earlier = merged(continued.earlier, copyOf(function.serialize(continued.later)));
      continued.later = null;
      continued.hasLater = false;
    }
    return continued.earlier;
  }

  private Object merged(@Nullable Object earlier, byte[] later) {
    return function.merge(earlier, function.deserialize(later));
  }

  private boolean takesRows(@Nullable Object state) {
    if (newClass == null) {
      Object fresh = function.createAggregationBuffer();
      newClass = fresh == null ? Void.class : fresh.getClass();
    }
    return state == null || state.getClass() == newClass;
  }

  /** A deserialised object may point into its bytes. A function may serialise to null. */
  private static byte[] copyOf(byte[] bytes) {
    return ArrayUtils.clone(bytes);
  }
}
