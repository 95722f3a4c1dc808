package dev.sash.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.SashExtensions;
import dev.sash.custom.ddl.DropWindowFunction;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class ParserChainTest {
  private final SparkSession spark = Fixtures.session();

  @Test
  void parametersReachSparkAndCalls() {
    assertThat(Fixtures.lines(spark.sql("SELECT ? + ?", new Object[] {1, 2}))).containsExactly("3");
    String query = "SELECT count(*) FROM range(6) GROUP BY counted(:size, event_time => now())";
    assertThat(Fixtures.lines(spark.sql(query, Map.of("size", 3)))).containsExactly("3", "3");
  }

  @Test
  void sparksErrorsKeepTheirClass() {
    assertThatThrownBy(() -> spark.sql("SELECT :a, :b", Map.of("a", 1)))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("UNBOUND_SQL_PARAMETER");
    assertThatThrownBy(() -> spark.sql("CREATE WINDOW")).isInstanceOf(ParseException.class);
  }

  @Test
  void otherStatementsParseAsInStockSpark() throws ParseException {
    for (String sql :
        List.of(
            "CREATE TEMPORARY FUNCTION window AS 'a.B'",
            "DROP FUNCTION IF EXISTS window.function",
            "/* CREATE WINDOW FUNCTION */ SELECT * FROM t WHERE no_such(abs(x), db.f(y))",
            "-- \\\nDROP WINDOW FUNCTION f\nDROP TABLE t")) {
      assertThat(spark.sessionState().sqlParser().parsePlan(sql))
          .isEqualTo(new SparkSqlParser().parsePlan(sql));
    }
  }

  @Test
  void worksBesideAnotherExtensionInEitherOrder() throws ParseException {
    ParserInterface stock = new SparkSqlParser();
    for (ParserInterface chain : List.of(withSash(withPing(stock)), withPing(withSash(stock)))) {
      assertThat(chain.parsePlan("PING")).isInstanceOf(OneRowRelation.class);
      assertThat(chain.parsePlan("DROP WINDOW FUNCTION f")).isInstanceOf(DropWindowFunction.class);
      assertThat(chain.parsePlan("DROP TABLE t")).isEqualTo(stock.parsePlan("DROP TABLE t"));
    }
  }

  /** As Iceberg's parser has. */
  public interface ExtendedParser extends ParserInterface {
    long parseNumber(long base, String text);
  }

  @Test
  void hasTheNextParsersInterfacesAndForwardsTheirMethods() throws ParseException {
    ParserInterface next =
        (ParserInterface)
            Proxy.newProxyInstance(
                ExtendedParser.class.getClassLoader(),
                new Class<?>[] {ExtendedParser.class},
                (proxy, method, arguments) ->
                    method.getName().equals("parseNumber")
                        ? (Object)
                            Long.parseLong(
                                (String) arguments[1], Math.toIntExact((long) arguments[0]))
                        : DataTypes.BinaryType);

    ExtendedParser chain = (ExtendedParser) withSash(next);

    assertThat(chain.parseNumber(16, "ff")).isEqualTo(255);
    assertThat(chain.parseDataType("INT")).isEqualTo(DataTypes.BinaryType);
    assertThat(chain.parsePlan("DROP WINDOW FUNCTION f")).isInstanceOf(DropWindowFunction.class);
  }

  private ParserInterface withSash(ParserInterface next) {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    new SashExtensions().apply(extensions);
    return extensions.buildParser(spark, next);
  }

  private static ParserInterface withPing(ParserInterface next) {
    return (ParserInterface)
        Proxy.newProxyInstance(
            ParserInterface.class.getClassLoader(),
            new Class<?>[] {ParserInterface.class},
            (proxy, method, arguments) ->
                arguments[0].equals("PING")
                    ? new OneRowRelation()
                    : method.invoke(next, arguments));
  }
}
