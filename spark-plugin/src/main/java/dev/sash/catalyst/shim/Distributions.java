package dev.sash.catalyst.shim;

import dev.sash.catalyst.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import scala.Option;
import scala.collection.immutable.Seq;

/** Spark's distributions, made in a way that links on every supported version. */
public final class Distributions {
  private Distributions() {}

  /** {@code ClusteredDistribution}'s constructor changes in 4.3, so an aggregation calls it. */
  public static Distribution clustered(Seq<Expression> keys, SparkPlan child) {
    return new SortAggregateExec(
            Option.apply(keys),
            false,
            Option.empty(),
            Scala.seqOf(),
            Scala.seqOf(),
            Scala.seqOf(),
            0,
            Scala.seqOf(),
            child)
        .requiredChildDistribution()
        .head();
  }
}
