package dev.sash.testing;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.shim.Distributions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.OrderedDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * Holds the order and the partitioning that an operator claims against the rows that it gives. It
 * runs the operator once more, on its own: a wrapper in the plan would keep Sash's operators from
 * handing each other batches, and so change what is tested.
 */
public final class Claims {
  private final SparkPlan operator;
  private final List<SortOrder> ordering;
  private final List<Partitioning> partitionings;

  /** The columns that the claims speak of. */
  private final Seq<Attribute> columns;

  private Claims(SparkPlan operator) {
    this.operator = operator;
    // Spark lets an operator repeat a claim about a column that it has dropped.
    this.ordering =
        Scala.list(operator.outputOrdering()).stream().takeWhile(this::isGiven).toList();
    this.partitionings = each(operator.outputPartitioning()).toList();
    this.columns =
        Scala.seq(
            Stream.concat(
                    ordering.stream().flatMap(order -> Scala.list(order.children()).stream()),
                    partitionings.stream().flatMap(each -> keys(each).stream()))
                .filter(this::isGiven)
                .flatMap(key -> Scala.list(key.references().toSeq()).stream())
                .distinct()
                .toList());
  }

  /** The first false claim of Sash's among the operators of a query that has run. */
  public static Optional<String> firstFalse(List<SparkPlan> operators) {
    return operators.stream()
        .filter(operator -> operator.nodeName().startsWith("Sash"))
        .flatMap(operator -> firstFalse(operator).stream())
        .findFirst();
  }

  private static Optional<String> firstFalse(SparkPlan operator) {
    return new Claims(operator).check().map(claim -> operator.nodeName() + " claims " + claim);
  }

  private Optional<String> check() {
    if (ordering.isEmpty() && partitionings.isEmpty()) {
      return Optional.empty();
    }
    List<List<InternalRow>> partitions = partitions(operator, columns);
    for (List<SortOrder> order : orders()) {
      if (!partitions.stream().allMatch(rows -> isSorted(rows, order))) {
        return Optional.of("the order " + order);
      }
    }
    return partitionings.stream()
        .filter(partitioning -> !holds(partitioning, partitions))
        .findFirst()
        .map(partitioning -> partitioning + ", and has " + partitions.size() + " partitions");
  }

  /** The ordering, and what it becomes with each expression that is said to sort alike. */
  private List<List<SortOrder>> orders() {
    List<List<SortOrder>> orders = new ArrayList<>(List.of(ordering));
    for (int index = 0; index < ordering.size(); index++) {
      SortOrder key = ordering.get(index);
      for (Expression alike : Scala.list(key.sameOrderExpressions())) {
        if (isGiven(alike)) {
          List<SortOrder> order = new ArrayList<>(ordering);
          order.set(
              index, new SortOrder(alike, key.direction(), key.nullOrdering(), Scala.seqOf()));
          orders.add(order);
        }
      }
    }
    return orders;
  }

  private boolean holds(Partitioning partitioning, List<List<InternalRow>> partitions) {
    // Zero is Spark's word for a number that is not known.
    if (partitioning.numPartitions() > 0 && partitions.size() > partitioning.numPartitions()) {
      return false;
    }
    List<Expression> keys = keys(partitioning);
    if (!keys.stream().allMatch(this::isGiven)) {
      return true;
    }
    if (partitioning instanceof HashPartitioning hash) {
      Expression place = bound(hash.partitionIdExpression());
      return IntStream.range(0, partitions.size())
          .allMatch(
              index ->
                  partitions.get(index).stream().allMatch(row -> place.eval(row).equals(index)));
    }
    List<SortOrder> ranges =
        partitioning instanceof RangePartitioning range
            ? Scala.list(range.ordering())
            : orderAcrossPartitions(partitioning);
    return followEachOther(partitions, ranges)
        && (keys.isEmpty()
            || !partitioning.satisfies(Distributions.clustered(Scala.seq(keys), operator))
            || keepsTogether(partitions, keys));
  }

  /** The most of the ordering for which Spark would leave out a shuffle. */
  private List<SortOrder> orderAcrossPartitions(Partitioning partitioning) {
    for (int keys = ordering.size(); keys > 0; keys--) {
      if (partitioning.satisfies(new OrderedDistribution(Scala.seq(ordering.subList(0, keys))))) {
        return ordering.subList(0, keys);
      }
    }
    return List.of();
  }

  private boolean followEachOther(List<List<InternalRow>> partitions, List<SortOrder> order) {
    InterpretedOrdering comparator = comparator(order);
    return isSorted(
        partitions.stream().flatMap(rows -> rows.stream().sorted(comparator)).toList(), order);
  }

  private boolean keepsTogether(List<List<InternalRow>> partitions, List<Expression> keys) {
    UnsafeProjection key = UnsafeProjection.create(Scala.seq(keys), columns);
    Map<InternalRow, Integer> places = new HashMap<>();
    for (int index = 0; index < partitions.size(); index++) {
      for (InternalRow row : partitions.get(index)) {
        Integer before = places.put(key.apply(row).copy(), index);
        if (before != null && before != index) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isSorted(List<InternalRow> rows, List<SortOrder> order) {
    InterpretedOrdering comparator = comparator(order);
    return IntStream.range(1, rows.size())
        .allMatch(index -> comparator.compare(rows.get(index - 1), rows.get(index)) <= 0);
  }

  private InterpretedOrdering comparator(List<SortOrder> order) {
    return new InterpretedOrdering(
        Scala.mapped(
            Scala.<SortOrder>seq(order),
            key ->
                new SortOrder(
                    bound(key.child()), key.direction(), key.nullOrdering(), Scala.seqOf())));
  }

  private Expression bound(Expression expression) {
    return BindReferences.bindReference(expression, package$.MODULE$.AttributeSeq(columns), false);
  }

  private boolean isGiven(Expression key) {
    return (key instanceof SortOrder order ? order.child() : key)
        .references()
        .subsetOf(operator.outputSet());
  }

  private static Stream<Partitioning> each(Partitioning partitioning) {
    if (partitioning instanceof PartitioningCollection all) {
      return Scala.list(all.partitionings()).stream().flatMap(Claims::each);
    }
    return partitioning instanceof UnknownPartitioning ? Stream.empty() : Stream.of(partitioning);
  }

  private static List<Expression> keys(Partitioning partitioning) {
    return partitioning instanceof Expression keyed
        ? Scala.list(keyed.children()).stream()
            .map(key -> key instanceof SortOrder order ? order.child() : key)
            .toList()
        : List.of();
  }

  private static List<List<InternalRow>> partitions(SparkPlan operator, Seq<Attribute> columns) {
    Seq<Expression> wanted = Scala.seq(Scala.list(columns));
    Seq<Attribute> given = operator.output();
    return operator
        .session()
        .withActive(
            () ->
                operator
                    .execute()
                    .toJavaRDD()
                    .mapPartitions(rows -> List.of(copies(rows, wanted, given)).iterator())
                    .collect());
  }

  private static List<InternalRow> copies(
      Iterator<InternalRow> rows, Seq<Expression> wanted, Seq<Attribute> given) {
    List<InternalRow> copies = new ArrayList<>();
    if (rows.hasNext()) {
      UnsafeProjection projection = UnsafeProjection.create(wanted, given);
      rows.forEachRemaining(row -> copies.add(projection.apply(row).copy()));
    }
    return copies;
  }
}
