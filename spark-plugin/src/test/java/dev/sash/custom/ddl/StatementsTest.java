package dev.sash.custom.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.catalyst.Scala;
import dev.sash.custom.codec.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import org.apache.spark.sql.catalyst.catalog.FunctionResourceType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class StatementsTest {
  private static final List<String> CREATE =
      List.of(
          "CREATE",
          "OR",
          "REPLACE",
          "TEMPORARY",
          "WINDOW",
          "FUNCTION",
          "`d``b`",
          ".",
          "`f`",
          "AS",
          "'a.B'",
          "(",
          "`x)`",
          "DECIMAL",
          "(",
          "10",
          ",",
          "2",
          ")",
          ")",
          ";");
  private static final List<String> NOISE =
      List.of(
          "DROP",
          "SYSTEM",
          "IF",
          "NOT",
          "EXISTS",
          "TEMP",
          "`",
          "``",
          "'",
          "\"",
          "/*",
          "*/",
          "--",
          "\n",
          "\\",
          "${x}",
          "${",
          ":x",
          "?",
          "<",
          "ARRAY<",
          "99999999999",
          "VARCHAR",
          "é",
          "\ud83d",
          "\0");

  @Test
  void readsEveryForm() {
    Definition definition = new Definition("a.B", new StructType());
    assertThat(Statements.parse("create window function if not exists c.d.f as \" a.B \""))
        .contains(
            new CreateWindowFunction(
                Scope.CATALOG, Scala.seqOf("c", "d", "f"), definition, Scala.seqOf(), false, true));
    assertThat(Statements.parse("CREATE TEMP SYSTEM WINDOW FUNCTION if AS'a.B';;"))
        .contains(
            new CreateWindowFunction(
                Scope.TEMPORARY_SYSTEM,
                Scala.seqOf("if"),
                definition,
                Scala.seqOf(),
                false,
                false));
    assertThat(Statements.parse("DROP TEMPORARY WINDOW FUNCTION IF EXISTS größe"))
        .contains(new DropWindowFunction(Scope.TEMPORARY, Scala.seqOf("größe"), true));
  }

  @Test
  void readsResourcesAsSparkDoes() {
    FunctionResource jar = new FunctionResource(FunctionResourceType.fromString("jar"), "/a b.jar");
    FunctionResource file = new FunctionResource(FunctionResourceType.fromString("file"), "c");
    assertThat(
            Statements.parse(
                "CREATE WINDOW FUNCTION f AS 'a.B' (x INT) using Jar '/a b.jar' , FILE \"c\";"))
        .contains(
            new CreateWindowFunction(
                Scope.CATALOG,
                Scala.seqOf("f"),
                new Definition("a.B", new StructType().add("x", "int")),
                Scala.seqOf(jar, file),
                false,
                false));
  }

  @Test
  void saysWhatItExpected() {
    Map.of(
            "CREATE WINDOW FUNCTION f AS 'a.B' USING 'a.jar'",
            "expected JAR, FILE or ARCHIVE",
            "CREATE WINDOW FUNCTION",
            "expected a function name, but found the end",
            "CREATE WINDOW FUNCTION f\n'a.B'",
            "line 2 of the WINDOW FUNCTION statement: expected AS",
            "CREATE WINDOW FUNCTION f AS a.B",
            "expected a class name in quotes, but found 'a.B'",
            "CREATE WINDOW FUNCTION f AS 'a.B",
            "expected a closing '",
            "CREATE WINDOW FUNCTION f AS 'a.B' (x INT",
            "expected ')'",
            "CREATE WINDOW FUNCTION f AS 'a.B' (x)",
            "Cannot read the column list (x)",
            "CREATE OR REPLACE WINDOW FUNCTION IF NOT EXISTS f AS 'a.B'",
            "not both",
            "DROP TEMPORARY SYSTEM WINDOW FUNCTION d.f",
            "Write f, not d.f",
            "DROP WINDOW FUNCTION f /* open",
            "expected the end of the statement, but found '/* open'")
        .forEach(
            (sql, message) ->
                assertThatThrownBy(() -> Statements.parse(sql)).hasMessageContaining(message));
  }

  @Property(tries = 300, seed = "7")
  void letterCaseSpacingAndCommentsChangeNothing(@ForAll Random random) {
    List<String> blanks = List.of(" ", "\r\n\t", "\u00a0", "/* ' /* ) */ */", "-- ` (\n");
    StringBuilder sql = new StringBuilder();
    for (String token : CREATE) {
      sql.append(blanks.get(random.nextInt(blanks.size())));
      sql.append(
          token.matches("[A-Z]+") && random.nextBoolean() ? token.toLowerCase(Locale.ROOT) : token);
    }
    Definition definition = new Definition("a.B", new StructType().add("x)", "decimal(10,2)"));

    assertThat(Statements.parse(sql.toString()))
        .contains(
            new CreateWindowFunction(
                Scope.TEMPORARY, Scala.seqOf("d`b", "f"), definition, Scala.seqOf(), true, false));
    assertThat(Definition.fromStored(definition.stored())).isEqualTo(definition);
  }

  @Property(tries = 5000, seed = "7")
  void aDamagedStatementIsParsedPassedOnOrRefusedCleanly(@ForAll("damaged") String sql) {
    Throwable failure = catchThrowable(() -> Statements.parse(sql));

    if (failure != null) {
      assertThat(failure)
          .isInstanceOf(AnalysisException.class)
          .hasMessageMatching(
              "(?s)\\[PARSE_SYNTAX_ERROR] (Syntax error|Cannot read the column|Use OR|A TEMPORARY SYSTEM).*");
    }
  }

  @Provide
  Arbitrary<String> damaged() {
    Arbitrary<String> token =
        Arbitraries.oneOf(
            Arbitraries.of(CREATE), Arbitraries.of(NOISE), Arbitraries.strings().ofMaxLength(3));
    return Combinators.combine(token.list().ofMaxSize(4), Arbitraries.randoms())
        .as(
            (insertions, random) -> {
              List<String> tokens = new ArrayList<>(CREATE);
              for (String insertion : insertions) {
                int position = random.nextInt(tokens.size());
                tokens.subList(position, position + random.nextInt(2)).clear();
                tokens.add(position, insertion);
              }
              String sql = String.join(" ", tokens);
              return random.nextInt(4) == 0 ? sql.substring(0, random.nextInt(sql.length())) : sql;
            });
  }
}
