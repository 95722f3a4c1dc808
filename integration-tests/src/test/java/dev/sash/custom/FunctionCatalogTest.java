package dev.sash.custom;

import static dev.sash.custom.Fixtures.callOf;
import static dev.sash.custom.Fixtures.firstColumnOfCall;
import static dev.sash.custom.Fixtures.labelled;
import static dev.sash.custom.Fixtures.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.catalyst.Scala;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import scala.Option;

class FunctionCatalogTest {
  private static final String PATH = "spark.sql.path.enabled";

  private final SparkSession spark = Sessions.flagsOff();

  @BeforeEach
  void createDatabase() {
    spark.sql("CREATE DATABASE windows");
    spark.sql("USE windows");
  }

  @AfterEach
  void dropDatabase() {
    spark.sql("USE default");
    spark.sql("DROP DATABASE windows CASCADE");
  }

  @Test
  void systemHidesTemporaryWhichHidesCatalog() {
    spark.sql("CREATE TEMPORARY SYSTEM WINDOW FUNCTION f " + labelled("system"));
    spark.sql("CREATE WINDOW FUNCTION f " + labelled("stored"));
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION windows.f " + labelled("qualified"));
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION F " + labelled("temporary"));

    assertThat(firstColumnOfCall(spark, "f")).isEqualToIgnoringCase("f_system");
    assertThat(firstColumnOfCall(spark, "windows.f")).isEqualTo("f_qualified");
    spark.sql("DROP TEMPORARY SYSTEM WINDOW FUNCTION f");
    assertThat(firstColumnOfCall(spark, "f")).isEqualToIgnoringCase("f_temporary");
    spark.sql("DROP TEMPORARY WINDOW FUNCTION f");
    assertThat(firstColumnOfCall(spark, "f")).isEqualTo("f_qualified");
    spark.sql("DROP TEMPORARY WINDOW FUNCTION spark_catalog.Windows.f");
    assertThat(firstColumnOfCall(spark, "f")).isEqualTo("f_stored");
    spark.sql("DROP WINDOW FUNCTION f");
    assertThatThrownBy(() -> spark.sql(callOf("f"))).hasMessageContaining("UNRESOLVED_ROUTINE");
  }

  @Test
  void onlySystemHidesABuiltInAndOnlyInItsSession() {
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION abs " + labelled("temporary"));
    assertThat(lines(spark.sql("SELECT abs(-1)"))).containsExactly("1");
    assertThat(firstColumnOfCall(spark, "windows.abs")).isEqualTo("abs_temporary");

    spark.sql("CREATE TEMPORARY SYSTEM WINDOW FUNCTION abs " + labelled("system"));
    assertThat(firstColumnOfCall(spark, "abs")).isEqualTo("abs_system");
    assertThat(lines(spark.newSession().sql("SELECT abs(-1)"))).containsExactly("1");

    spark.sql("DROP TEMPORARY SYSTEM WINDOW FUNCTION abs");
    assertThat(lines(spark.sql("SELECT abs(-1)"))).containsExactly("1");
  }

  @Test
  void createsReplacesAndDropsInEveryScope() {
    for (String scope : List.of("", "TEMPORARY ", "TEMPORARY SYSTEM ")) {
      String kind = scope + "WINDOW FUNCTION ";
      spark.sql("CREATE " + kind + "`my f` " + labelled("first"));
      spark.sql("CREATE " + kind + "IF NOT EXISTS `my f` " + labelled("ignored"));
      assertThatThrownBy(() -> spark.sql("CREATE " + kind + "`my f` " + labelled("refused")))
          .hasMessageContaining("`my f` already exists. Use OR REPLACE");
      assertThatThrownBy(() -> spark.sql("CREATE OR REPLACE " + kind + "`my f` AS 'a.Missing'"))
          .hasMessageContaining("a.Missing");
      assertThat(firstColumnOfCall(spark, "`my f`")).isEqualTo("my f_first");

      spark.sql("CREATE OR REPLACE " + kind + "`my f` " + labelled("`se``cond`"));
      assertThat(firstColumnOfCall(spark, "`my f`")).isEqualTo("my f_se`cond");

      spark.sql("DROP " + kind + "`my f`");
      spark.sql("DROP " + kind + "IF EXISTS `my f`");
      assertThatThrownBy(() -> spark.sql("DROP " + kind + "`my f`"))
          .hasMessageContaining("There is no");
    }
  }

  @Test
  void neverReplacesOrDropsAFunctionOfAnotherKind() {
    SparkVersion.assumeAtLeast("4.0");
    for (String scope : List.of("", "TEMPORARY ")) {
      spark.sql("CREATE " + scope + "FUNCTION one() RETURNS INT RETURN 1");
      assertThatThrownBy(
              () ->
                  spark.sql("CREATE OR REPLACE " + scope + "WINDOW FUNCTION one " + labelled("x")))
          .hasMessageContaining("It is not a window function");
      assertThatThrownBy(() -> spark.sql("DROP " + scope + "WINDOW FUNCTION one"))
          .hasMessageContaining("use DROP FUNCTION");
      assertThat(lines(spark.sql("SELECT one()"))).containsExactly("1");
    }
  }

  @Test
  void anotherSessionSeesEachChangeOfACatalogFunction() {
    SparkSession other = spark.newSession();
    spark.sql("CREATE WINDOW FUNCTION f " + labelled("first"));
    assertThat(firstColumnOfCall(other, "spark_catalog.windows.f")).isEqualTo("f_first");
    spark.sql("CREATE OR REPLACE WINDOW FUNCTION f " + labelled("second"));
    other.sql("REFRESH FUNCTION windows.f");
    assertThat(firstColumnOfCall(other, "windows.f")).isEqualTo("f_second");
    spark.sql("DROP WINDOW FUNCTION f");
    other.sql("CREATE WINDOW FUNCTION windows.f " + labelled("third"));
    assertThat(firstColumnOfCall(spark, "f")).isEqualTo("f_third");
  }

  @Test
  void aViewKeepsTheMeaningOfItsNames() {
    spark.sql("CREATE WINDOW FUNCTION f " + labelled("stored"));
    spark.sql("CREATE VIEW lasting AS " + callOf("f"));
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION windows.f " + labelled("qualified"));
    spark.sql("CREATE TEMPORARY VIEW passing AS " + callOf("f"));
    assertThatThrownBy(() -> spark.sql("CREATE VIEW broken AS " + callOf("f")))
        .hasMessageContaining("INVALID_TEMP_OBJ_REFERENCE");
    spark.sql("USE default");

    assertThat(spark.sql("SELECT f_qualified FROM passing").count()).isOne();
    assertThat(spark.sql("SELECT f_stored FROM windows.lasting").count()).isOne();
    assertThat(spark.newSession().sql("SELECT f_stored FROM windows.lasting").count()).isOne();
  }

  @Test
  void findsAQualifiedTemporaryFunctionAnywhereInAStatement() {
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION windows.f " + labelled("x"));
    String nested =
        "WITH c AS (SELECT EXISTS (%s) e) SELECT e FROM c".formatted(callOf("windows.f"));

    assertThat(lines(spark.sql(nested))).containsExactly("true");
    assertThat(spark.sql("EXPLAIN " + nested).first().getString(0)).contains("SashWindowFunction");
  }

  @Test
  void showsAndDescribes() {
    spark.sql("CREATE WINDOW FUNCTION stored AS '" + Fixtures.AD + "'");
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION passing " + labelled("x"));
    spark.sql("CREATE TEMPORARY SYSTEM WINDOW FUNCTION everywhere " + labelled("x"));
    spark.sql("CREATE TEMPORARY WINDOW FUNCTION windows.qualified " + labelled("x"));

    assertThat(String.join(" ", lines(spark.sql("SHOW USER FUNCTIONS"))))
        .contains("spark_catalog.windows.stored", "passing", "everywhere", "windows.qualified");
    assertThat(lines(spark.newSession().sql("DESCRIBE FUNCTION windows.stored")))
        .containsExactly(
            "Function: spark_catalog.windows.stored",
            "Class: " + Fixtures.AD,
            "Usage: stored(marker STRING, value BIGINT, period INTERVAL DAY TO SECOND,"
                + " [event_time => column]) - A window function for GROUP BY."
                + " Reads: event_name STRING. Columns: stored_window_start_time TIMESTAMP,"
                + " stored_current_time TIMESTAMP, stored_sum_value BIGINT.");
    for (String name : List.of("passing", "everywhere", "qualified")) {
      assertThat(lines(spark.sql("DESC FUNCTION " + name)).get(2))
          .startsWith("Usage: " + name + "(size BIGINT, [slide BIGINT]");
    }
    assertThat(spark.catalog().listFunctions().collectAsList())
        .extracting(function -> function.name())
        .contains("stored", "passing", "everywhere");
  }

  @Test
  void readsTheFirstCatalogFormatAndRefusesALaterOne() {
    store("old", "sash-window-function:1:" + Fixtures.COUNT + "(`a` TIMESTAMP, `b` TIMESTAMP)");
    store("future", "sash-window-function:2:anything");

    assertThat(firstColumnOfCall(spark, "old")).isEqualTo("old_a");
    assertThatThrownBy(() -> spark.sql(callOf("future"))).hasMessageContaining("Upgrade Sash");
    spark.sql("DROP WINDOW FUNCTION future");
  }

  @Test
  void refusesANameThatNoDatabaseCanHold() {
    assertThatThrownBy(() -> spark.sql("CREATE WINDOW FUNCTION nowhere.f " + labelled("x")))
        .hasMessageContaining("nowhere");
    assertThatThrownBy(() -> spark.sql("CREATE WINDOW FUNCTION other.db.f " + labelled("x")))
        .hasMessageContaining("other.db.f");
  }

  private void store(String name, String className) {
    FunctionIdentifier identifier = new FunctionIdentifier(name, Option.apply("windows"));
    spark
        .sessionState()
        .catalog()
        .createFunction(new CatalogFunction(identifier, className, Scala.seqOf()), false);
  }

  /** Each way starts in a new session, which has not yet read the function. */
  @Test
  void findsAStoredFunctionByAComputedName() {
    spark.sql("CREATE WINDOW FUNCTION f " + labelled("stored"));
    String sql =
        "SELECT f_stored FROM VALUES (now()) GROUP BY IDENTIFIER('windows.' || lower('F'))(1)";
    assertThat(spark.newSession().sql(sql).count()).isOne();
    Dataset<Row> row = spark.newSession().sql("SELECT now()");
    // Spark 3.5 reads the name at once, in the active session.
    Column call =
        row.sparkSession().withActive(() -> functions.call_function("windows.f", functions.lit(1)));
    assertThat(row.groupBy(call).count().columns()).containsExactly("f_stored", "f_last", "count");
  }

  @Test
  void findsAStoredFunctionThroughAPathOrAScript() {
    SparkVersion.assumeAtLeast("4.2");
    spark.sql("CREATE WINDOW FUNCTION f " + labelled("stored"));
    spark.conf().set(PATH, true);
    spark.sql("USE default");
    spark.sql("SET PATH = SYSTEM_PATH, spark_catalog.windows");
    spark.sql("CREATE VIEW windows.on_path AS " + callOf("f"));

    for (List<String> statements :
        List.of(
            List.of("BEGIN USE IDENTIFIER(lower('windows')); " + callOf("f") + "; END"),
            List.of(
                "SET " + PATH + " = true",
                "SET PATH = SYSTEM_PATH, spark_catalog.windows",
                callOf("f")),
            List.of("SET " + PATH + " = true", "SELECT * FROM windows.on_path"))) {
      SparkSession other = spark.newSession();
      List<Dataset<Row>> results = statements.stream().map(other::sql).toList();
      assertThat(results.get(results.size() - 1).select("f_stored").count())
          .as("%s", statements)
          .isOne();
    }
  }

  @Test
  void aScriptStillGroupsByOtherFunctions() {
    SparkVersion.assumeAtLeast("4.0");
    spark.sql("CREATE FUNCTION half(x BIGINT) RETURNS BIGINT RETURN x DIV 2");
    String script =
        "BEGIN USE windows; SELECT half(id), count(*) FROM range(4) GROUP BY half(id) ORDER BY 1; END";

    assertThat(lines(spark.newSession().sql(script))).containsExactly("0|2", "1|2");
  }
}
