package dev.sash.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.generator.Comparison.Fault;
import dev.sash.testing.Sessions;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole random queries must give Spark's rows. {@code bin/sash-fuzz} runs more of them. */
@Tag("slow")
class GeneratedQueriesTest {
  /** From this many queries on, chance cannot keep an operator out of all their plans. */
  private static final int MANY = 64;

  /** Seeds with a weighted mean of windows or a fill, which one query in fifty has. */
  private static final long[] RARE = {73, 106, 122, 149, 151};

  private static final List<String> OPERATORS =
      List.of(
          "SashWindow",
          "SashSort",
          "SashExchange",
          "SashColumns",
          "SashTop",
          "SashSpread",
          "SashSessions",
          "SashCombineSlices");

  @TempDir Path folder;

  @Test
  void giveSparksRows() {
    // Loads Sash, whose flags a trial chooses among.
    Sessions.flagsOff();
    Comparison comparison = new Comparison(folder);
    Campaign campaign =
        Campaign.run(
            LongStream.concat(LongStream.range(0, MANY), LongStream.of(RARE)).toArray(),
            seed -> {
              Trial trial = Trial.of(new Dice(seed, Set.of()));
              try {
                return comparison.run(trial).map(fault -> reduce(seed, fault));
              } catch (Exception failure) {
                throw new AssertionError(
                    "Spark fails on seed " + seed + ":\n" + trial.script(), failure);
              }
            });
    campaign.finish(
        "%d queries had rows. Operators: %s"
            .formatted(comparison.compared(), comparison.operators()));
    if (campaign.tried() >= MANY) {
      assertThat(comparison.compared()).isGreaterThan(campaign.tried() * 2 / 3);
      assertThat(comparison.operators().keySet()).containsAll(OPERATORS);
    }
    if (Campaign.IS_USUAL) {
      assertThat(comparison.operators()).containsKey("SashFill");
    }
  }

  @Test
  void aDifferenceIsNoticedButNotOrderOrRounding() {
    List<Field> fields = List.of(Field.of("key"), Field.of("mean", Field.Trait.ROUNDED));
    Row first = RowFactory.create(0.0, 1.0);
    List<Row> expected = List.of(first, RowFactory.create(1.0, 2.0));
    assertThat(
            Comparison.difference(
                fields, expected, List.of(RowFactory.create(1.0, 2 + 1e-12), first)))
        .isEmpty();
    for (Row wrong :
        List.of(
            first,
            RowFactory.create(1.0, 2.1),
            RowFactory.create(1.0, null),
            RowFactory.create(1 + 1e-12, 2.0))) {
      assertThat(Comparison.difference(fields, expected, List.of(first, wrong))).isPresent();
    }
  }

  /** Takes back each choice that the fault does not need. */
  private String reduce(long seed, Fault fault) {
    Comparison comparison = new Comparison(folder);
    Set<String> plain = new HashSet<>();
    Dice dice = new Dice(seed, plain);
    Trial smallest = Trial.of(dice);
    Fault last = fault;
    for (String path : dice.reducible()) {
      plain.add(path);
      Trial simpler = Trial.of(new Dice(seed, plain));
      if (!simpler.equals(smallest)) {
        Optional<Fault> again =
            comparison.run(simpler).filter(each -> each.kind().equals(fault.kind()));
        if (again.isPresent()) {
          smallest = simpler;
          last = again.get();
        } else {
          plain.remove(path);
        }
      }
    }
    return "%n-- Seed %d, reduced: %s%n%s%n%s%n"
        .formatted(seed, last.kind(), smallest.script(), last.detail());
  }
}
