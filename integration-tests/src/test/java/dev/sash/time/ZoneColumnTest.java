package dev.sash.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.testing.CaseFile;
import dev.sash.testing.Plans;
import dev.sash.testing.Sessions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZoneColumnTest {
  private static final List<String> ZONES =
      List.of("Europe/Berlin", "America/Sao_Paulo", "Asia/Kathmandu");

  @TestFactory
  Stream<DynamicTest> cases() {
    return CaseFile.tests("zone-columns.sql");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "sash_slice | count(*) | window(s, '1 day'",
        "count distinct | count(DISTINCT s % 7) | cumulate_window(s, '1 day', '5 hours'",
        "SashCombineSlices | sum(s) | window(s, '2 months', '1 month'",
        "SashCombineSlices | count(DISTINCT s % 7), max(s) | window(s, '30 hours', '12 hours'",
        "SashCombineSlices | count(*) | cumulate_window(s, '1 week', '2 days', max_gap => '2 days'",
      })
  void aColumnGivesWhatEachOfItsZonesGives(String evidence, String aggregates, String call) {
    SparkSession spark = Sessions.flagsOn();
    spark.conf().set("spark.sql.planChangeValidation", true);
    spark
        .sql(
            "SELECT try_element_at(array('%s'), int(id %% 4) + 1) z, 1539000000 + pmod(hash(id), 4000000) s FROM range(0, 200, 1, 2)"
                .formatted(String.join("', '", ZONES)))
        .createOrReplaceTempView("events");
    String sql =
        "SELECT upper(z), window, %s FROM events WHERE %%s GROUP BY upper(z), %s, timezone => %%s) HAVING day(window.start) <> 21"
            .formatted(aggregates.replace("%", "%%"), call);
    String union =
        ZONES.stream()
            .map(zone -> sql.formatted("z = '" + zone + "'", "'" + zone + "'"))
            .collect(Collectors.joining(" UNION ALL "));
    List<Row> expected = spark.sql(union).collectAsList();
    Dataset<Row> query = spark.sql(sql.formatted("true", "upper(z)"));

    Results.assertSame(call, query.collectAsList(), expected);
    assertThat(expected).hasSizeGreaterThan(6);
    assertThat(Plans.last(query)).contains(evidence).doesNotContain("sash_windows");
  }

  @Test
  void aZoneThatIsNoGroupSaysWhyItIsNotSliced() {
    Dataset<Row> query =
        Sessions.flagsOn()
            .sql(
                "SELECT count(*) FROM range(9) GROUP BY window(id, '2 days', '1 day', timezone => '+0' || id)");

    assertThat(Plans.extended(query)).contains("the zone differs from row to row");
  }
}
