package dev.sash.pattern.engine;

import dev.sash.catalyst.Scala;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import scala.collection.immutable.Seq;
import scala.util.Try;

/** Compiles conditions. */
final class Predicates {
  private Predicates() {}

  /**
   * Spark's usual way computes repeated parts first, even those behind an AND that guards them.
   * Like Spark, this interprets what it cannot compile.
   */
  static BasePredicate of(Expression condition) {
    Expression bound = condition.transformUp(Scala.rule(Predicates::withoutCalendar));
    Try<BasePredicate> compiled = Try.apply(() -> GeneratePredicate.generate(bound, false));
    BasePredicate predicate =
        compiled.isSuccess() ? compiled.get() : Predicate.createInterpreted(bound);
    predicate.initialize(TaskContext.getPartitionId());
    return predicate;
  }

  /**
   * Conditions often take one time from another. Spark goes through local dates for that, which
   * changes nothing in a zone whose offset is fixed. Intervals subtract exactly, as those do.
   */
  private static Expression withoutCalendar(Expression part) {
    if (part instanceof SubtractTimestamps difference
        && difference.dataType() instanceof DayTimeIntervalType interval
        && difference
            .children()
            .forall(
                time ->
                    time.dataType() instanceof TimestampType
                        || time.dataType() instanceof TimestampNTZType)
        && difference.zoneIdForType(difference.left().dataType()).getRules().isFixedOffset()) {
      Seq<Expression> micros =
          Scala.mapped(
              difference.children(),
              time -> new PreciseTimestampConversion(time, time.dataType(), interval));
      return new Subtract(micros.head(), micros.last());
    }
    return part;
  }
}
