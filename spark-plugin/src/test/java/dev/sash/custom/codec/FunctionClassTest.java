package dev.sash.custom.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sash.api.Column;
import dev.sash.api.Constant;
import dev.sash.api.FiringTime;
import dev.sash.api.Input;
import dev.sash.api.Signature;
import dev.sash.api.Window;
import dev.sash.api.WindowFunction;
import dev.sash.trigger.FiringTimeColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

public class FunctionClassTest {
  record Empty() {}

  record Node(List<Node> children) {}

  record Unstorable(Set<String> seen) {}

  record Mistimed(@FiringTime long when) {}

  record Exact(
      Instant time,
      BigDecimal amount,
      LocalDateTime local,
      LocalDate day,
      Period period,
      String missing) {}

  public abstract static class Base implements WindowFunction<Empty, Empty> {
    @Override
    public Signature<Empty, Empty> signature() {
      return Signature.of(Empty.class, Empty.class);
    }

    @Override
    public Empty open(Input row, Window<Empty> window) {
      return null;
    }

    @Override
    public Empty onRow(Empty state, Input row, Window<Empty> window) {
      return state;
    }
  }

  public static class Throwing extends Base {
    public Throwing() {
      throw new IllegalStateException("no licence");
    }
  }

  public static class OddParameter extends Base {
    @Override
    public Signature<Empty, Empty> signature() {
      return super.signature().reads(Column.named("id", UUID.class));
    }
  }

  public static class RepeatedParameter extends Base {
    @Override
    public Signature<Empty, Empty> signature() {
      return super.signature().reads(Column.named("a", long.class), Constant.of("A", int.class));
    }
  }

  @Test
  void namesWhatIsWrongWithAClass() {
    Map.of(
            Base.class.getName(),
            "public, concrete class",
            Throwing.class.getCanonicalName(),
            "threw java.lang.IllegalStateException: no licence",
            OddParameter.class.getName(),
            "parameter id is a java.util.UUID",
            RepeatedParameter.class.getName(),
            "Two parameters are named a",
            "",
            "No such class")
        .forEach(
            (className, message) ->
                assertThatThrownBy(
                        () -> FunctionClass.load("f", new Definition(className, new StructType())))
                    .hasMessageContainingAll("`f`", message));
  }

  @Test
  void namesWhatIsWrongWithARecord() {
    assertThatThrownBy(() -> RecordCodecs.forState(Node.class))
        .hasMessageContaining("Node contains itself");
    assertThatThrownBy(() -> RecordCodecs.forState(Unstorable.class))
        .hasMessageContaining("Unstorable.seen holds a java.util.Set<java.lang.String>");
    assertThatThrownBy(() -> FiringTimeColumn.in(Mistimed.class))
        .hasMessageContaining("an Instant");
  }

  @Test
  void stateLosesNothing() {
    Exact state =
        new Exact(
            Instant.MAX,
            new BigDecimal("1.10E-50"),
            LocalDateTime.MAX,
            LocalDate.MIN,
            Period.of(1, 14, 3),
            null);
    Codec codec = RecordCodecs.forState(Exact.class);

    assertThat(codec.decode(codec.encode(state))).isEqualTo(state);
  }
}
