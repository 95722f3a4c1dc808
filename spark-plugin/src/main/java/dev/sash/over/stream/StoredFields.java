package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.StructType;

/** Finds what of a changed window's rows can be computed from the stored ones and their key. */
final class StoredFields {
  /**
   * A value over a stored row and its key.
   *
   * @param warmUp see {@link StateLayout.Field}
   * @param isStored whether it is one of that row's fields as it is
   */
  record Found(Expression value, int warmUp, boolean isStored) {}

  private final WantedWindow wanted;
  private final StateLayout layout;
  private final StructType row;
  private final int fields;

  /** Reads only so many of the stored row's first fields. */
  StoredFields(WantedWindow wanted, StateLayout layout, int fields) {
    this.wanted = wanted;
    this.layout = layout;
    this.row = layout.rowStruct();
    this.fields = fields;
  }

  /** For each field of the wanted row. The time is the first in every layout. */
  List<Optional<Found>> all() {
    return IntStream.range(0, wanted.values().size())
        .mapToObj(
            index ->
                index == 0
                    ? Optional.of(stored(0))
                    : find(wanted.values().get(index)).flatMap(StoredFields::runnable))
        .toList();
  }

  private Found stored(int index) {
    return new Found(
        new BoundReference(index, row.apply(index).dataType(), true),
        layout.fields().get(index).warmUp(),
        true);
  }

  private Optional<Found> find(Expression value) {
    if (value instanceof Literal) {
      return Optional.of(new Found(value, 0, false));
    } else if (value instanceof LambdaFunction || !value.resolved()) {
      return Optional.empty();
    }
    Meaning meaning = wanted.wording().ofValue(value);
    return IntStream.range(0, fields)
        .filter(
            index -> !wanted.isNew(value) && meaning.matches(layout.fields().get(index).meaning()))
        .mapToObj(this::stored)
        .findFirst()
        .or(() -> inKey(value))
        .or(
            () ->
                value instanceof Attribute
                    ? wanted.definitions().of(value).flatMap(this::find)
                    : computed(value));
  }

  private Optional<Found> inKey(Expression value) {
    return IntStream.range(0, wanted.keys().size())
        .filter(
            index ->
                wanted
                    .definitions()
                    .defined(wanted.keys().get(index))
                    .semanticEquals(wanted.definitions().defined(value)))
        .mapToObj(
            index ->
                new Found(new BoundReference(fields + index, value.dataType(), true), 0, false))
        .findFirst();
  }

  private Optional<Found> computed(Expression value) {
    if (!value.deterministic()
        || value instanceof WindowExpression
        || value.containsPattern(TreePattern.CURRENT_LIKE())) {
      return Optional.empty();
    } else if (value instanceof RuntimeReplaceable spelling) {
      return find(spelling.replacement());
    }
    List<Found> parts =
        Scala.list(value.children()).stream().flatMap(child -> find(child).stream()).toList();
    int warmUp = parts.stream().mapToInt(Found::warmUp).max().orElse(0);
    // Most functions would make something of a null that only stands for a missing value.
    boolean keepsNull = value instanceof Cast || value instanceof UnscaledValue;
    return parts.size() < value.children().size() || (warmUp > 0 && !keepsNull)
        ? Optional.empty()
        : Optional.of(
            new Found(
                value.withNewChildren(Scala.seq(parts.stream().map(Found::value).toList())),
                warmUp,
                false));
  }

  /** The optimiser never sees it, and a task must evaluate it by itself. */
  private static Optional<Found> runnable(Found found) {
    return found.value.exists(
            part ->
                part instanceof Unevaluable
                    || part instanceof PlanExpression<?>
                    || part instanceof Nondeterministic)
        ? Optional.empty()
        : Optional.of(found);
  }
}
