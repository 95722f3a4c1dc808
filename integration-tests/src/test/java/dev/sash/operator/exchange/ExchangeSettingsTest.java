package dev.sash.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.Plans;
import dev.sash.testing.RowBytes;
import dev.sash.testing.Sessions;
import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packed exchange and the sort under the settings that belong to a whole application. */
@Tag("own-jvm")
@Tag("slow")
class ExchangeSettingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.io.encryption.enabled=true spark.serializer=org.apache.spark.serializer.KryoSerializer spark.io.compression.codec=zstd",
        "spark.memory.offHeap.enabled=true spark.memory.offHeap.size=64m spark.shuffle.sort.bypassMergeThreshold=0 spark.shuffle.compress=false"
      })
  void givesSparksRows(String settings) throws IOException {
    SparkSession.Builder builder =
        Sessions.builder().config("spark.shuffle.spill.numElementsForceSpillThreshold", 9001);
    for (String setting : settings.split(" ")) {
      builder.config(setting.split("=")[0], setting.split("=")[1]);
    }
    try (SparkSession spark = builder.getOrCreate()) {
      Dataset<Row> query =
          RowBytes.assertSame(
              spark,
              "SELECT *, lag(s) OVER (PARTITION BY id % 99 ORDER BY s) FROM (SELECT id, md5(string(id)) s FROM range(0, 60000, 1, 3))",
              "SashExchange");

      assertThat(Plans.metric(Plans.named("SashSort", query).get(0), "spillSize")).isPositive();
    }
  }
}
