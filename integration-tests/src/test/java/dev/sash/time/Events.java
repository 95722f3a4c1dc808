package dev.sash.time;

import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Aggregator;

/** A table of events, and queries of it on which Sash must agree with Spark. */
final class Events {
  static final String HOP = "window(ts, '50 seconds', '15 seconds')";
  static final String SLICED = "SashCombineSlices";

  /** Bursts of rows on both sides of 1970, out of order, with nulls in every column. */
  private static final String EVENTS =
      """
      SELECT id, timestamp_micros(micros) ts, CAST(timestamp_micros(micros) AS TIMESTAMP_NTZ) ntz,
        nullif(pmod(hash(id, 1), 4), 3) k, nullif(pmod(hash(id, 2), 50), 7) - 20 v,
        concat('s', nullif(pmod(hash(id, 3), 9), 0)) s, CAST(hash(id, 4) / 1e7 AS DECIMAL(7, 2)) d,
        element_at(array(0D, -0D, double('NaN'), 1D), pmod(hash(id, 5), 4) + 1) f
      FROM (
        SELECT id, IF(id %% 41 = 0, NULL,
          (pmod(hash(id, %1$d), 5) - 2) * 1000000000L + pmod(hash(%1$d, id), 200) * 1000000L
            + pmod(id, 3) - 1) micros
        FROM range(0, 600, 1, 3))""";

  private Events() {}

  static Dataset<Row> compare(
      int seed, Map<String, String> settings, Function<SparkSession, Dataset<Row>> query) {
    Dataset<Row> sparks = query.apply(withEvents(Sessions.withoutSash(), seed, settings));
    List<Row> expected = sparks.collectAsList();
    assertThat(expected).isNotEmpty();
    assertThat(Plans.executed(sparks)).doesNotContain("sash_", "Sash");

    Dataset<Row> sashes = query.apply(withEvents(Sessions.flagsOn(), seed, settings));
    Results.assertSame(
        sashes.queryExecution().logical().toString(), sashes.collectAsList(), expected);
    assertThat(sashes.schema()).isEqualTo(sparks.schema());
    assertThat(Plans.executed(sashes)).contains("sash_");
    return sashes;
  }

  static Dataset<Row> compare(String sql) {
    return compare(0, Map.of(), spark -> spark.sql(sql.replace("HOP", HOP)));
  }

  static SparkSession withEvents(SparkSession spark, int seed, Map<String, String> settings) {
    spark.conf().set("spark.sql.planChangeValidation", true);
    Sessions.with(spark, settings).sql(EVENTS.formatted(seed)).createOrReplaceTempView("events");
    spark.udf().register("greatest_string", udaf(new Greatest(), Encoders.STRING()));
    return spark;
  }

  /** A user's aggregate: the greatest string. */
  static final class Greatest extends Aggregator<String, String, String> {
    @Override
    public String zero() {
      return "";
    }

    @Override
    public String reduce(String buffer, String value) {
      return value == null ? buffer : merge(buffer, value);
    }

    @Override
    public String merge(String left, String right) {
      return left.compareTo(right) >= 0 ? left : right;
    }

    @Override
    public String finish(String buffer) {
      return buffer;
    }

    @Override
    public Encoder<String> bufferEncoder() {
      return Encoders.STRING();
    }

    @Override
    public Encoder<String> outputEncoder() {
      return Encoders.STRING();
    }
  }
}
