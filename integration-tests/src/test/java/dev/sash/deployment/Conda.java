package dev.sash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** The environments with PySpark, which bin/pyspark-home makes. */
enum Conda {
  SPARK_4("PYSPARK_PREFIX"),
  SPARK_3_5("PYSPARK_3_5_PREFIX");

  private final String variable;

  Conda(String variable) {
    this.variable = variable;
  }

  Path program(String name) {
    String prefix = System.getenv(variable);
    assertThat(prefix).as(variable + ", which bin/sash-matrix sets").isNotBlank();
    return Path.of(prefix, "bin", name);
  }
}
