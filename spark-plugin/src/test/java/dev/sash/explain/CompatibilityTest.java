package dev.sash.explain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompatibilityTest {
  private static final String FOUR = "sash-spark_2.13";
  private static final String THREE = "sash-spark-3.5_2.12";

  @ParameterizedTest
  @ValueSource(strings = {"4.0.0", "4.1.4", "4.2.0-preview1", "4.3.12", "4.0.1-amzn-0"})
  void acceptsSpark40To43(String spark) {
    assertThat(Compatibility.problem(FOUR, spark, "2.13.16")).isEmpty();
  }

  @Test
  void theWrongJarNamesTheRightOne() {
    assertThat(Compatibility.problem(THREE, "3.5.7", "2.12.18")).isEmpty();
    assertThat(Compatibility.problem(FOUR, "3.5.7", "2.12.18").orElseThrow())
        .contains("Use the jar " + THREE);
    assertThat(Compatibility.problem(THREE, "4.1.0", "2.13.17").orElseThrow())
        .contains("Use the jar " + FOUR);
  }

  @ParameterizedTest
  @CsvSource({
    "3.4.4, 2.12.18",
    "3.5.7, 2.13.8",
    "4.4.0, 2.13.18",
    "4.10.0, 2.13.18",
    "5.0.0, 2.13.18",
    "4.3.0, 3.3.4"
  })
  void namesWhatItFoundAndWhatItNeeds(String spark, String scala) {
    assertThat(Compatibility.problem(FOUR, spark, scala).orElseThrow())
        .contains("Spark " + spark, "Scala " + scala, "4.0 to 4.3");
  }
}
