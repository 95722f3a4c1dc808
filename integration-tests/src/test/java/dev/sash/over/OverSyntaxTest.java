package dev.sash.over;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.expressions.Window;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverSyntaxTest {
  private static final String QUERY =
      "SELECT sum(id) OVER (ORDER BY id DIV 2 groups 1 PRECEDING Exclude /* me */ ties) s FROM range(4)";

  private final SparkSession spark = Sessions.flagsOff();

  @Test
  void whatSparkAcceptsIsParsedAsInStockSpark() throws ParseException {
    for (String sql :
        List.of(
            "SELECT sum(x) OVER (ORDER BY a, groups + preceding) FROM t",
            "WITH a AS (SELECT groups, 1 + preceding) SELECT 'OVER (GROUPS 1 PRECEDING)', exclude")) {
      assertThat(spark.sessionState().sqlParser().parsePlan(sql))
          .isEqualTo(new SparkSqlParser().parsePlan(sql));
    }
  }

  @Test
  void errorsPointIntoTheUsersText() {
    String typo = QUERY + " WHERE nosuch > 1";
    AnalysisException unresolved =
        catchThrowableOfType(AnalysisException.class, () -> spark.sql(typo));
    QueryContext place = unresolved.getQueryContext()[0];
    assertThat(place.fragment()).isEqualTo("nosuch");
    assertThat(place.startIndex()).isEqualTo(typo.indexOf("nosuch"));
    assertThat(unresolved.startPosition().get()).isEqualTo(typo.indexOf("nosuch"));

    assertThatThrownBy(() -> spark.sql(QUERY + " WHERE 1 / (id - id) > 0").collect())
        .hasMessageContaining("ties) s FROM range(4) WHERE 1 / (id - id)")
        .hasMessageNotContaining("sash:");

    ParseException syntax =
        catchThrowableOfType(ParseException.class, () -> spark.sql(QUERY + " WHERE )"));
    assertThat(syntax).hasMessageContaining(QUERY);
    assertThat(syntax.startPosition().get()).isEqualTo(QUERY.length() + " WHERE ".length());
  }

  @Test
  void parametersExpressionsAndColumnsWork() {
    assertThat(values(spark.sql(QUERY + " WHERE id < :n", Map.of("n", 3))))
        .containsExactly(0L, 1L, 3L);
    Dataset<Long> ids = spark.range(3);
    assertThat(values(ids.selectExpr("count(*) OVER (ORDER BY id GROUPS 1 PRECEDING)")))
        .containsExactly(1L, 2L, 2L);
    assertThat(values(ids.select(expr("ewma(id, alpha => 1)").over(Window.orderBy("id")))))
        .containsExactly(0.0, 1.0, 2.0);
    assertThat(
            values(ids.select(call_function("interpolate", col("id")).over(Window.orderBy("id")))))
        .containsExactly(0.0, 1.0, 2.0);
    assertThat(values(spark.sql("DESCRIBE FUNCTION ewma")).toString()).contains("half_life");
  }

  @Test
  void aViewKeepsTheUsersTextAndTheFunctionsOfItsOwnDatabase(@TempDir Path folder) {
    SparkVersion.assumeAtLeast("4.0");
    spark.sql("CREATE DATABASE over_syntax LOCATION '%s'".formatted(folder.toUri()));
    try {
      spark.sql("CREATE VIEW over_syntax.framed AS " + QUERY);
      spark.sql("CREATE VIEW over_syntax.sashs AS SELECT interpolate(1) OVER (ORDER BY 2) v");
      spark.sql("USE over_syntax");
      spark.sql("DROP FUNCTION IF EXISTS interpolate");
      spark.sql("CREATE FUNCTION interpolate(x INT) RETURNS INT RETURN x + 1");
      spark.sql("CREATE VIEW own AS SELECT interpolate(1) v");

      SparkSession later = Sessions.flagsOff();
      assertThat(values(later.sql("SHOW CREATE TABLE over_syntax.framed")).toString())
          .contains(QUERY);
      assertThat(values(later.table("over_syntax.framed"))).containsExactly(0L, 1L, 3L, 4L);
      assertThat(values(later.table("over_syntax.own"))).containsExactly(2);
      assertThat(values(spark.table("over_syntax.sashs"))).containsExactly(1.0);
    } finally {
      Sessions.flagsOff().sql("DROP DATABASE over_syntax CASCADE");
    }
  }

  private static List<Object> values(Dataset<Row> query) {
    return query.collectAsList().stream().map(row -> row.get(0)).toList();
  }
}
