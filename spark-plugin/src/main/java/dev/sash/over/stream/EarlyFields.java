package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.over.call.Call;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * The fields of an {@link EarlyLayout}'s rows. Its manifest lists those that were columns. The
 * others were added in the order in which the calls needed them.
 */
final class EarlyFields {
  /** The analyser numbers such results in the order of the query. */
  private static final Pattern NUMBERED = Pattern.compile(".*\\b_we?\\d+\\b.*");

  private final WantedWindow wanted;
  private final StoredWindow stored;
  private final StructType row;
  private final int framedFields;
  private final Meaning options;
  private final Meaning[] meanings;

  EarlyFields(WantedWindow wanted, StoredWindow stored, StructType row, int framedFields) {
    this.wanted = wanted;
    this.stored = stored;
    this.row = row;
    this.framedFields = framedFields;
    options = Meaning.of(Stream.empty(), stored.entry().meaning());
    meanings = new Meaning[row.size()];
    Arrays.fill(meanings, Meaning.UNKNOWN);
  }

  /** See {@link EarlyCalls#current}. */
  List<StateLayout.Field> read(int[] current) {
    meanings[0] = wanted.field(0);
    readColumns();
    wanted.program().order().stream()
        .flatMap(Columns::descendants)
        .filter(BoundReference.class::isInstance)
        .forEach(key -> place(((BoundReference) key).ordinal(), true));
    boolean inOrder = true;
    for (int call : current) {
      inOrder &= call >= 0;
      for (int field :
          call < 0 ? List.<Integer>of() : wanted.program().calls().get(call).fields()) {
        place(field, inOrder);
      }
    }
    return Arrays.stream(meanings).map(meaning -> new StateLayout.Field(meaning, 0)).toList();
  }

  /** A field with a name was a column. Between two of those, the rest must be all or none. */
  private void readColumns() {
    List<String> all = EarlyTexts.items(stored.entry().valueOf("columns"));
    List<String> columns =
        wanted.values().get(0) instanceof Attribute ? all.subList(1, all.size()) : all;
    if (columns.size() == row.size() - 1) {
      name(1, row.size(), columns);
      return;
    }
    int field = 1;
    int column = 0;
    for (int named = 1; named < row.size(); named++) {
      String name = row.apply(named).name();
      List<String> rest = columns.subList(column, columns.size());
      int most = Math.min(rest.size(), named - field + 1);
      // A cast of a column has that column's text, and comes before it or after it.
      int[] found =
          IntStream.range(0, most)
              .filter(index -> rest.get(index).equalsIgnoreCase(name))
              .toArray();
      if (found.length > 0) {
        name(named, named + 1, List.of(rest.get(found[0])));
        if (found.length > 1) {
          field = row.size();
        } else {
          name(field, named, rest.subList(0, found[0]));
          field = named + 1;
          column += found[0] + 1;
        }
      }
    }
    name(field, row.size(), columns.subList(column, columns.size()));
  }

  private void name(int from, int to, List<String> texts) {
    for (int field = from; texts.size() == to - from && field < to; field++) {
      meanings[field] = meaningOf(texts.get(field - from), row.apply(field).dataType());
    }
  }

  private Meaning meaningOf(String text, DataType type) {
    List<Expression> values =
        wanted.values().stream()
            .filter(
                value ->
                    KeptCells.isSame(value.dataType(), type)
                        && wanted.wording().written(List.of(value)).equals("[" + text + "]"))
            .toList();
    if (NUMBERED.matcher(text).matches()
        || !values.stream().allMatch(this::hadItsCalls)
        || values.stream().map(wanted.wording()::ofValue).distinct().count() > 1) {
      return Meaning.UNKNOWN;
    }
    return new Meaning(
        values.isEmpty()
            ? List.of(text + " " + type.catalogString())
            : wanted.wording().ofValue(values.get(0)).texts(),
        options.options());
  }

  /** A result's name says nothing if its call is new. */
  private boolean hadItsCalls(Expression value) {
    return wanted.definitions().behind(value.references(), Columns.set(Scala.seqOf())).stream()
        .flatMap(column -> Call.in(List.of(column)).stream())
        .map(wanted.wording()::written)
        .allMatch(
            call ->
                stored.resumption().calls().stream()
                    .anyMatch(window -> window.valueOf(EarlyLayout.CALLS).contains(call)));
  }

  /** A field that an unchanged call reads is among the framed ones. */
  private void place(int field, boolean inOrder) {
    Meaning meaning = wanted.field(field);
    if (Arrays.stream(meanings)
        .anyMatch(known -> !Collections.disjoint(known.texts(), meaning.texts()))) {
      return;
    }
    int[] free =
        IntStream.range(1, framedFields)
            .filter(
                index ->
                    meanings[index].texts().isEmpty()
                        && KeptCells.isSame(
                            row.apply(index).dataType(), wanted.values().get(field).dataType()))
            .toArray();
    if ((free.length == 1 || (inOrder && free.length > 0))
        && hadItsCalls(wanted.values().get(field))) {
      meanings[free[0]] = new Meaning(meaning.texts(), options.options());
    }
  }
}
