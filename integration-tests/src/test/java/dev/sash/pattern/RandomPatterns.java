package dev.sash.pattern;

import dev.sash.pattern.match.RowPattern;
import dev.sash.pattern.match.RowPattern.Alternatives;
import dev.sash.pattern.match.RowPattern.Anchor;
import dev.sash.pattern.match.RowPattern.Exclusion;
import dev.sash.pattern.match.RowPattern.Permutation;
import dev.sash.pattern.match.RowPattern.Repetition;
import dev.sash.pattern.match.RowPattern.Sequence;
import dev.sash.pattern.match.RowPattern.Variable;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws small patterns over the variables A, B and C. */
final class RandomPatterns {
  static final List<String> VARIABLES = List.of("A", "B", "C");

  private RandomPatterns() {}

  /** A loop never has a body that can be empty, unless that is asked for. */
  static RowPattern draw(Random random, int depth, boolean excludes, boolean emptyLoops) {
    Supplier<RowPattern> part = () -> draw(random, depth - 1, excludes, emptyLoops);
    Supplier<List<RowPattern>> parts =
        () -> Stream.generate(part).limit(random.nextInt(4) == 0 ? 3 : 2).toList();
    int kind = depth == 0 ? random.nextInt(12) : random.nextInt(8, 36);
    if (kind == 0) {
      return List.of(Anchor.START, Anchor.END, new Sequence(List.of())).get(random.nextInt(3));
    } else if (kind < 12) {
      return new Variable(VARIABLES.get(random.nextInt(VARIABLES.size())));
    } else if (kind < 20) {
      return new Sequence(parts.get());
    } else if (kind < 24) {
      return new Alternatives(parts.get());
    } else if (kind == 24 && depth <= 2) {
      return new Permutation(parts.get());
    } else if (kind == 25 && excludes) {
      return new Exclusion(part.get());
    }
    RowPattern body = part.get();
    int least = random.nextInt(5) / 2;
    boolean loops = random.nextInt(3) > 0 && (emptyLoops || !mayBeEmpty(body));
    return new Repetition(
        body,
        least,
        loops ? RowPattern.UNBOUNDED : Math.max(1, least + random.nextInt(2)),
        random.nextInt(3) > 0);
  }

  private static boolean mayBeEmpty(RowPattern pattern) {
    if (pattern instanceof Sequence sequence) {
      return sequence.parts().stream().allMatch(RandomPatterns::mayBeEmpty);
    } else if (pattern instanceof Permutation permutation) {
      return mayBeEmpty(new Sequence(permutation.parts()));
    } else if (pattern instanceof Alternatives alternatives) {
      return alternatives.parts().stream().anyMatch(RandomPatterns::mayBeEmpty);
    } else if (pattern instanceof Repetition repetition) {
      return repetition.least() == 0 || mayBeEmpty(repetition.body());
    }
    return pattern instanceof Exclusion exclusion
        ? mayBeEmpty(exclusion.body())
        : pattern instanceof Anchor;
  }
}
