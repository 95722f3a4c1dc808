package dev.sash.stream.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;

class ManifestOptionsTest {
  private static final Pattern QUERY = Pattern.compile("> (SELECT .*);\n");

  /** An option that is new at each analysis would lock a stream out of its checkpoint. */
  @Test
  void everyFunctionsOptionsAreTheSameAtEachStart() {
    SparkVersion.assumeAtLeast("4.0");
    SparkSession spark = Sessions.flagsOff();
    FunctionRegistry functions = spark.sessionState().functionRegistry();
    Set<String> unstable = new TreeSet<>();
    Set<String> seen = new TreeSet<>();
    for (FunctionIdentifier function : Scala.list(functions.listFunction())) {
      Matcher example = QUERY.matcher(functions.lookupFunction(function).get().getExamples());
      if (example.find()) {
        Map<String, String> first = options(spark, example.group(1));
        if (!options(spark, example.group(1)).equals(first)) {
          unstable.add(example.group(1) + first);
        }
        seen.addAll(first.keySet());
      }
    }
    assertThat(unstable).isEmpty();
    assertThat(seen).contains("option timeZoneId of Hour", "option ignoreNulls of Lead");
  }

  private static Map<String, String> options(SparkSession spark, String sql) {
    LogicalPlan plan;
    try {
      plan = spark.sql(sql).queryExecution().analyzed();
    } catch (Exception refusal) {
      // Some examples need another package, a setting or the statement before them.
      return Map.of();
    }
    List<Expression> expressions =
        Scala.list(plan.map(operator -> operator)).stream()
            .flatMap(operator -> Scala.list(operator.expressions()).stream())
            .toList();
    return ManifestOptions.of(expressions);
  }
}
