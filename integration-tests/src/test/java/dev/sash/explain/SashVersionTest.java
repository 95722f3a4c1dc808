package dev.sash.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.testing.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class SashVersionTest {
  private final SparkSession spark = Sessions.flagsOff();

  @Test
  void returnsTheVersionWithEveryFlagOff() {
    Dataset<Row> result = spark.sql("SELECT SASH_VERSION(), 'v' || sash_version() v");
    assertThat(result.columns()).containsExactly("sash_version()", "v");
    assertThat(result.first().getString(0)).matches("\\d+\\.\\d+\\.\\d+(-\\w+)?");
    assertThat(result.first().getString(1)).isEqualTo("v" + result.first().getString(0));
  }

  @Test
  void describesItself() {
    assertThat(spark.sql("DESCRIBE FUNCTION EXTENDED sash_version").collectAsList().toString())
        .contains("sash_version() - Returns the version", "> SELECT sash_version();");
  }

  @Test
  void refusesArguments() {
    assertThatThrownBy(() -> spark.sql("SELECT sash_version(1)"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("takes no arguments");
  }

  @Test
  void theReadmeAndTheChangelogNameTheVersionOfThePom() throws IOException {
    String version = find("<revision>(.*)</revision>", "pom.xml").get(0);
    assertThat(find("sash-spark_2.13-(\\S+)\\.jar", "README.md")).containsOnly(version);
    assertThat(find("(?m)^## (.*)", "CHANGELOG.md")).startsWith(version);
  }

  private static List<String> find(String pattern, String file) throws IOException {
    String text = Files.readString(Path.of("..", file));
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
