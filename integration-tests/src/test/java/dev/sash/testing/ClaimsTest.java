package dev.sash.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.node.JavaUnaryExec;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Option;
import scala.collection.immutable.Seq;

/** The checker of claims can fail. */
class ClaimsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SORT BY k                | SORT BY k DESC            | the order
          SORT BY k, id            | SORT BY k, id DESC        | the order
          SORT BY k NULLS FIRST    | SORT BY k NULLS LAST      | the order
          DISTRIBUTE BY k          | DISTRIBUTE BY id          | hashpartitioning
          ORDER BY k               | CLUSTER BY k              | rangepartitioning
          ORDER BY k               | ORDER BY k, id            | rangepartitioning
          ORDER BY k LIMIT 999     | SORT BY k                 | SinglePartition
          """)
  void noticesAFalseClaim(String claimed, String given, String expected) {
    SparkSession spark =
        Sessions.with(
            Sessions.withoutSash(),
            Map.of("spark.sql.adaptive.enabled", "false", "spark.sql.shuffle.partitions", "3"));
    spark
        .sql("SELECT id, nullif(hash(id) % 4, 3) k FROM range(0, 400, 1, 2)")
        .localCheckpoint()
        .createOrReplaceTempView("t");
    SparkPlan model = spark.sql("SELECT * FROM t " + claimed).queryExecution().executedPlan();
    SparkPlan other = spark.sql("SELECT * FROM t " + given).queryExecution().executedPlan();

    assertThat(Claims.firstFalse(List.of(new SashClaimExec(Option.apply(model), model)))).isEmpty();
    assertThat(Claims.firstFalse(List.of(new SashClaimExec(Option.apply(model), other))))
        .hasValueSatisfying(claim -> assertThat(claim).startsWith("SashClaim claims " + expected));
  }

  /** Gives its child's rows, and makes the claims of another plan. */
  public static final class SashClaimExec extends JavaUnaryExec {
    private static final long serialVersionUID = 1L;

    private final SparkPlan model;

    /** The model is in a box, or it would be a child too. */
    public SashClaimExec(Option<SparkPlan> model, SparkPlan child) {
      super(model, child);
      this.model = model.get();
    }

    @Override
    public Seq<Attribute> output() {
      return model.output();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
      return model.outputOrdering();
    }

    @Override
    public Partitioning outputPartitioning() {
      return model.outputPartitioning();
    }

    @Override
    public RDD<InternalRow> doExecute() {
      return child.execute();
    }
  }
}
