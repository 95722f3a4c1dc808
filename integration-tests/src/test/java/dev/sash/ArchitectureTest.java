package dev.sash;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Imports point down, features do not know each other, and the algorithms do not know Spark. */
class ArchitectureTest {
  private static final String SPARK = "Spark";

  /** Not the jar, which lacks the shell. */
  private static final JavaClasses PLUGIN =
      new ClassFileImporter().importPath("../spark-plugin/target/classes");

  /** What each package under dev.sash may use besides itself and the JDK, from the top down. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          entry(
              "",
              List.of(
                  "exchange",
                  "stream",
                  "over",
                  "time",
                  "custom",
                  "syntax",
                  "sort",
                  "catalyst",
                  SPARK)),
          entry("shell", List.of(SPARK)),
          entry("examples", List.of("api")),
          entry("api.testing", List.of("custom.lifecycle", "trigger", "api")),
          entry(
              "over",
              List.of(
                  "function",
                  "syntax",
                  "stream",
                  "exchange",
                  "sort",
                  "aggregate",
                  "memory",
                  "sliding",
                  "catalyst",
                  SPARK)),
          entry(
              "time",
              List.of(
                  "function",
                  "aggregate",
                  "stream",
                  "memory",
                  "sliding",
                  "grid",
                  "catalyst",
                  SPARK)),
          entry("custom.lifecycle", List.of("trigger", "api")),
          entry("syntax", List.of("catalyst", SPARK)),
          entry("stream", List.of("catalyst", SPARK)),
          entry(
              "custom",
              List.of(
                  "function",
                  "syntax",
                  "stream",
                  "memory",
                  "sliding",
                  "aggregate",
                  "trigger",
                  "api",
                  "catalyst",
                  SPARK)),
          entry("exchange", List.of("memory", "catalyst", SPARK)),
          entry("sort", List.of("memory", "catalyst", SPARK)),
          entry("aggregate", List.of("function", "memory", "sliding", "catalyst", SPARK)),
          entry("function", List.of("memory", "catalyst", SPARK)),
          entry("memory", List.of("sliding", "catalyst", SPARK)),
          entry("trigger", List.of()),
          entry("api", List.of(SPARK)),
          entry("sliding", List.of()),
          entry("grid", List.of()),
          entry("catalyst", List.of(SPARK)));

  @Test
  void packagesUseOnlyWhatTheyMay() {

    classes()
        .should()
        .resideInAnyPackage(
            MAY_USE.keySet().stream().flatMap(ArchitectureTest::packages).toArray(String[]::new))
        .check(PLUGIN);

    MAY_USE.forEach(
        (name, others) ->
            classes()
                .that()
                .resideInAnyPackage(packages(name).toArray(String[]::new))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed(name, others))
                .check(PLUGIN));
  }

  /** A user's window function compiles and is tested without Spark. */
  @Test
  void onlyTheApiOfColumnsUsesSpark() {
    noClasses()
        .that()
        .resideInAPackage("dev.sash.api")
        .and()
        .haveNameNotMatching(".*\\.(Sash|TimeOption|Decay)")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(SPARK).toArray(String[]::new))
        .check(PLUGIN);
  }

  /**
   * The exceptions look at a user's classes, or at Sash's own, which no version of Spark alters.
   */
  @Test
  void onlyTheShimReflectsOnSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sash.catalyst.shim..")
        .and()
        .haveNameNotMatching(
            ".*\\.(FunctionClass|RecordCodecs|RecordAccess|FiringTimeColumn|JavaProduct)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "(java\\.lang|org\\.apache\\.commons\\.lang3)\\.(reflect\\..*|invoke\\.MethodHandle.*|StackWalker)")
        .orShould()
        .callMethod(Class.class, "forName", String.class)
        .check(PLUGIN);
  }

  private static String[] allowed(String name, List<String> others) {
    Stream<String> named =
        Stream.concat(Stream.of(name), others.stream()).flatMap(ArchitectureTest::packages);
    return Stream.concat(named, Stream.of("java..", "org.jspecify..")).toArray(String[]::new);
  }

  private static Stream<String> packages(String name) {
    return switch (name) {
      case "" -> Stream.of("dev.sash");
      // With those of Spark's libraries that every distribution has unshaded.
      case SPARK ->
          Stream.of(
              "org.apache.spark..",
              "scala..",
              "org.slf4j",
              "org.antlr.v4..",
              "org.apache.xbean.asm9",
              "org.apache.commons..",
              "org.apache.hadoop.fs",
              "com.fasterxml.jackson..");
      case "api" -> Stream.of("dev.sash.api");
      default -> Stream.of("dev.sash." + name + "..");
    };
  }
}
