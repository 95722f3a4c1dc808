package dev.sash.syntax;

import static java.util.Objects.requireNonNull;

import dev.sash.catalyst.shim.CaseClasses;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Where a syntax has inserted text into a user's, to get it through the next parser. */
public final class Insertions {
  private final String original;

  /** By the code point at which each starts, the length of it and all before it. */
  private final NavigableMap<Integer, Integer> lengths = new TreeMap<>(Map.of(-1, 0));

  private final NavigableSet<Integer> lineStarts = new TreeSet<>(Set.of(0));

  Insertions(Pattern inserted, String marked) {
    original = inserted.matcher(marked).replaceAll("");
    int[] characters = original.codePoints().toArray();
    IntStream.range(0, characters.length)
        .filter(index -> characters[index] == '\n')
        .forEach(index -> lineStarts.add(index + 1));
    int codePoints = 0;
    int counted = 0;
    for (MatchResult found : inserted.matcher(marked).results().toList()) {
      codePoints += marked.codePointCount(counted, found.start());
      counted = found.start();
      lengths.put(
          codePoints, lengths.lastEntry().getValue() + marked.codePointCount(counted, found.end()));
    }
  }

  /**
   * The tree as if the parser had read the user's own text, a part of which a view stores. They are
   * found again in what the parser read, as Spark may have substituted variables and parameters.
   *
   * @param change is offered each node, once that is at its place in the user's text
   */
  public static <T extends TreeNode<T>> T undo(
      Pattern inserted, T tree, UnaryOperator<TreeNode<?>> change) {
    Map<String, Insertions> texts = new HashMap<>();
    return ParsedTrees.transform(
        tree,
        part -> {
          if (part instanceof String text) {
            return inserted.matcher(text).find() ? inserted.matcher(text).replaceAll("") : text;
          }
          TreeNode<?> marked = (TreeNode<?>) part;
          Option<String> source = marked.origin().sqlText();
          TreeNode<?> node =
              source.isEmpty()
                  ? marked
                  : texts
                      .computeIfAbsent(source.get(), text -> new Insertions(inserted, text))
                      .restored(marked);
          return CurrentOrigin.withOrigin(node.origin(), () -> change.apply(node));
        });
  }

  String original() {
    return original;
  }

  private TreeNode<?> restored(TreeNode<?> node) {
    Origin origin = node.origin();
    if (lengths.size() == 1 || origin.startIndex().isEmpty() || origin.stopIndex().isEmpty()) {
      return node;
    }
    // Spark 4.1 parses the text with its parameters' values, and only the context maps that back.
    QueryContext[] mapped = origin.getQueryContext();
    int start =
        place(mapped.length > 0 ? mapped[0].startIndex() : (Integer) origin.startIndex().get());
    int stop =
        place((mapped.length > 0 ? mapped[0].stopIndex() : (Integer) origin.stopIndex().get()) + 1)
            - 1;
    @Nullable Object[] parts = CaseClasses.parts(origin);
    parts[1] = Option.apply(start - requireNonNull(lineStarts.floor(start)));
    parts[2] = Option.apply(start);
    parts[3] = Option.apply(stop);
    parts[4] = Option.apply(original);
    // What later versions add after the object's type and name would map the places again.
    Arrays.fill(parts, Math.min(parts.length, 7), parts.length, Option.empty());
    return CaseClasses.madeAt((Origin) CaseClasses.copy(origin, parts), node);
  }

  /** How many of the user's characters lie before this one. */
  int place(int index) {
    Map.Entry<Integer, Integer> last = requireNonNull(lengths.lowerEntry(index));
    Map.Entry<Integer, Integer> earlier = lengths.lowerEntry(last.getKey());
    return Math.max(
        index - last.getValue(), earlier == null ? 0 : last.getKey() - earlier.getValue());
  }
}
