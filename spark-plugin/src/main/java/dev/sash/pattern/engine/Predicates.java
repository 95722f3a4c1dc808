package dev.sash.pattern.engine;

import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;
import scala.util.Try;

/** Compiles conditions. */
final class Predicates {
  private Predicates() {}

  /**
   * Spark's usual way computes repeated parts first, even those behind an AND that guards them.
   * Like Spark, this interprets what it cannot compile.
   */
  static BasePredicate of(Expression bound) {
    Try<BasePredicate> compiled = Try.apply(() -> GeneratePredicate.generate(bound, false));
    BasePredicate predicate =
        compiled.isSuccess() ? compiled.get() : Predicate.createInterpreted(bound);
    predicate.initialize(TaskContext.getPartitionId());
    return predicate;
  }
}
