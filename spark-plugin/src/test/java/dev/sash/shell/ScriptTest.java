package dev.sash.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.shell.Script.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @Test
  void semicolonsInQuotesAndCommentsEndNothing() {
    assertThat(
            Script.split("-- it's; one\nselect ';', `a;b` /* ; */ from T;\r\n;\nSELECT 2 -- end;"))
        .containsExactly(
            new Statement("-- it's; one", "select ';', `a;b` /* ; */ from T", 2),
            new Statement("", "SELECT 2 -- end;", 4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN END",
        "BEGIN SELECT 1; SELECT 2; END",
        "begin\r\n  select ${a}; -- end;\r\n  /* END; */ select 'END;';\r\nend",
        "BEGIN SELECT window.end, 1 begin, CASE WHEN a THEN begin ELSE end END end FROM t; END",
        "BEGIN a: BEGIN IF x THEN BEGIN SELECT 1; END; END IF; END a; WHILE y DO SELECT 2; END WHILE; END",
        "BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN SELECT 1; END; SELECT 2; END",
        "BEGIN CASE x WHEN 1 THEN SELECT 1; ELSE SELECT 2; END CASE; END"
      })
  void aBlockIsOneStatement(String block) {
    assertThat(Script.split("SELECT begin;" + block + ";SELECT end;"))
        .extracting(Statement::sql)
        .containsExactly("SELECT begin", block, "SELECT end");
  }

  @Test
  void aBlockWithAMistakeEndsThereSoThatSparkReportsIt() {
    assertThat(Script.split("BEGIN SELECT 1; SELEC 2 3; END;").get(0).sql())
        .isEqualTo("BEGIN SELECT 1; SELEC 2 3");
  }

  @Test
  void commentsAloneAreNoStatement() {
    assertThat(Script.split("/* nothing */\n-- here\n")).isEmpty();
  }
}
