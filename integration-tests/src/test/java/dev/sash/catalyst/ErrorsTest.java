package dev.sash.catalyst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.testing.Failures;
import dev.sash.testing.Sessions;
import java.time.DateTimeException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.reflect.ClassTag;

class ErrorsTest {
  private static final String WORDS = "It costs ${5} <too> much. Pay less.";

  static Stream<Condition> withFreeText() {
    return Stream.of(
        Condition.INVALID_ARGUMENT,
        Condition.INVALID_QUERY,
        Condition.SYNTAX,
        Condition.CHECKPOINT_MISMATCH,
        Condition.TIME_OVERFLOW,
        Condition.functionFailed("f"),
        Condition.cannotLoadFunction("f"));
  }

  static Stream<Condition> withAName() {
    return Stream.of(
        Condition.unknownFunction("nosuch"),
        Condition.functionExists("nosuch"),
        Condition.unknownZone("nosuch"));
  }

  @ParameterizedTest
  @MethodSource("withFreeText")
  void aClientShowsTheWords(Condition condition) {
    assertThat(Failures.clientMessage(refusal(condition)))
        .contains("It costs ${5} <too> much. Pay less");
  }

  @ParameterizedTest
  @MethodSource("withAName")
  void aClientShowsTheName(Condition condition) {
    assertThat(Failures.clientMessage(refusal(condition))).contains("nosuch");
  }

  @Test
  void aRefusedCallHasItsPlace() {
    String call = "window(now(), '1 day', timezone => 'Europe/Berln')";
    Throwable failure = catchThrowable(() -> Sessions.flagsOn().sql("SELECT\n  " + call));
    assertThat(failure)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll("Europe/Berln", "line 2 pos 2");
    assertThat(Failures.assertSparkThrowable(failure).getQueryContext())
        .extracting(QueryContext::fragment)
        .containsExactly(call);
  }

  @Test
  void errorsAtRunTimeReachTheDriverWhole() {
    Throwable cause = new IllegalStateException(WORDS);
    Map<Class<?>, Throwable> failures =
        Map.of(
            DateTimeException.class,
            Errors.dateTime(Condition.TIME_OVERFLOW, WORDS, origin()),
            IllegalArgumentException.class,
            Errors.badValue(Condition.INVALID_ARGUMENT, WORDS, origin()),
            SparkException.class,
            catchThrowable(() -> Errors.failure(Condition.functionFailed("f"), cause, origin())));
    failures.forEach(
        (type, failure) -> {
          Throwable received = sent(failure);
          assertThat(received).isInstanceOf(type).hasMessageContainingAll(WORDS, "== SQL", "^^^^");
          assertThat(Failures.assertSparkThrowable(received).getQueryContext())
              .extracting(QueryContext::fragment)
              .containsExactly("f(x)");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "window(id + 1700000000000, '1 day')",
        "window(id + 1700000000000, '1 day', '1 hour')",
        "window(timestamp_seconds(id), '1 day', timezone => 'Mars/' || id)"
      })
  void anExecutorKnowsThePlaceOfACall(String call) {
    String sql = "SELECT count(*) FROM range(2) WHERE id >= :least GROUP BY " + call;
    Throwable failure =
        catchThrowable(
            () -> Sessions.flagsOn().sql(sql, Map.<String, Object>of("least", 0)).collect());

    assertThat(Failures.assertSparkThrowable(failure).getQueryContext())
        .extracting(QueryContext::fragment)
        .containsExactly(call);
  }

  private static SparkThrowable refusal(Condition condition) {
    Throwable failure = catchThrowable(() -> Errors.analysis(condition, WORDS, origin()));
    assertThat(failure).hasMessageContainingAll(WORDS, "SQLSTATE: ", "line 1 pos 0");
    return Failures.assertSparkThrowable(failure);
  }

  private static Throwable sent(Throwable failure) {
    SerializerInstance serializer = new JavaSerializer(new SparkConf()).newInstance();
    ClassTag<Throwable> type = ClassTag.apply(Throwable.class);
    return serializer.deserialize(serializer.serialize(failure, type), type);
  }

  private static Origin origin() {
    return new SparkSqlParser().parseExpression("f(x)").origin();
  }
}
