package dev.sash.custom.exec;

import dev.sash.catalyst.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * An ordinary aggregate beside a user-defined window.
 *
 * @param function with literals and references into the operator's row as arguments
 * @param filter the ordinal of the FILTER condition in the row
 */
public record AggregateCall(AggregateFunction function, boolean distinct, int filter)
    implements Serializable {
  public static final int NO_FILTER = -1;

  /** The values that tell one row from another for DISTINCT. */
  List<BoundReference> arguments() {
    return Scala.list(function.collectLeaves()).stream()
        .filter(BoundReference.class::isInstance)
        .map(BoundReference.class::cast)
        .toList();
  }

  /** The buffer's fields, then for DISTINCT the arguments seen so far. */
  StructType storedType() {
    StructType stored = new StructType();
    for (AttributeReference field : Scala.list(function.aggBufferAttributes())) {
      stored = stored.add("buffer" + stored.size(), field.dataType());
    }
    if (!distinct) {
      return stored;
    }
    StructType seen = new StructType();
    for (BoundReference argument : arguments()) {
      seen = seen.add("argument" + seen.size(), argument.dataType());
    }
    return stored.add("seen", DataTypes.createArrayType(seen));
  }

  /** Checkpoints keep this text, so it avoids what Spark prints, which varies by version. */
  @Override
  public String toString() {
    return "%s(%s%s)%s"
        .formatted(
            function.getClass().getSimpleName(),
            distinct ? "DISTINCT " : "",
            arguments().stream()
                .map(argument -> "input" + argument.ordinal())
                .collect(Collectors.joining(", ")),
            filter == NO_FILTER ? "" : " FILTER input" + filter);
  }
}
