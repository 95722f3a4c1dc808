package dev.sash.over.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Constants;
import dev.sash.function.Kind;
import dev.sash.function.aggregate.GroupingKeys;
import dev.sash.over.call.Call;
import dev.sash.over.call.Calls;
import dev.sash.settings.StreamSettings;
import dev.sash.stream.Packing;
import dev.sash.stream.StatefulPlan;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.stream.manifest.ManifestText;
import dev.sash.stream.time.Definitions;
import dev.sash.stream.time.EventOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.optimizer.DecimalAggregates;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Calls that share their keys and order, which one stateful operator evaluates. */
final class StreamWindow {
  /** Rows beyond a filter's limit are dropped as they arrive, if the rest fit in the key's row. */
  private static final int MOST_FIRST_ROWS = 128;

  private final Window window;
  private final List<Alias> written;
  private final Definitions definitions;
  private final EventOrder order;
  private final List<NamedExpression> columns;
  private final List<Call> calls;
  private final long idleTimeout =
      Math.min(StreamSettings.idleKeyTimeout(SQLConf.get()), Extent.UNBOUNDED);

  /** Refuses what cannot run. */
  StreamWindow(Window window, List<Alias> written, Definitions definitions) {
    this.window = window;
    this.written = written;
    this.definitions = definitions;
    this.order =
        CurrentOrigin.withOrigin(window.origin(), () -> EventOrder.of(window, definitions));
    this.columns = asInBatch(written);
    this.calls = Call.in(columns);
    for (Call call : calls) {
      Optional<String> problem = Extents.refusal(call);
      if (problem.isEmpty() && StreamMethod.accepting(call).isEmpty()) {
        problem = Optional.of("this function needs a table. Call it inside foreachBatch");
      }
      if (problem.isPresent()) {
        throw refusal("%s cannot run on a stream: %s.".formatted(text(), problem.get()));
      }
    }
  }

  static StreamWindow merged(List<StreamWindow> alike) {
    StreamWindow first = alike.get(0);
    List<Alias> columns = alike.stream().flatMap(each -> each.written.stream()).toList();
    return new StreamWindow(first.window, columns, first.definitions);
  }

  /** The optimiser cannot reach into the operator, so this does what decides a call's values. */
  private static List<NamedExpression> asInBatch(List<Alias> columns) {
    LogicalPlan alone = new Project(Scala.<NamedExpression>seq(columns), new OneRowRelation());
    LogicalPlan rewritten = DecimalAggregates.apply(ReplaceExpressions.apply(alone));
    return Scala.list(((Project) rewritten).projectList()).stream()
        .map(column -> (NamedExpression) folded((Expression) column))
        .toList();
  }

  private static Expression folded(Expression part) {
    return part.foldable() && !part.containsPattern(TreePattern.CURRENT_LIKE())
        ? Constants.fold(part)
        : part.mapChildren(StreamWindow::folded);
  }

  boolean isAlike(StreamWindow other) {
    return specification().equals(other.specification());
  }

  private List<Expression> specification() {
    return Stream.<Expression>concat(
            Scala.list(window.partitionSpec()).stream(), Scala.list(window.orderSpec()).stream())
        .map(part -> definitions.written(part).canonicalized())
        .toList();
  }

  AttributeSet references() {
    return AttributeSet.apply(Scala.<Expression>seq(written)).$plus(order.time());
  }

  AttributeSet results() {
    return Columns.set(Scala.seq(written.stream().map(Alias::toAttribute).toList()));
  }

  AttributeSet time() {
    return AttributeSet.apply(order.time());
  }

  /** Whether a row may wait for later rows, however far the watermark moves. */
  boolean waitsForRows() {
    return longestWait() == Extent.UNBOUNDED;
  }

  long longestWait() {
    return extents().mapToLong(extent -> extent.longestWait(idleTimeout)).max().orElseThrow();
  }

  private Stream<Extent> extents() {
    return calls.stream().map(call -> Extents.of(call, order.unit(), value -> value));
  }

  /** How far its clock must run ahead for the readers' to be true, in whole milliseconds. */
  long headStart(Readers readers) {
    if (!readers.stateful()) {
      return 0;
    } else if (waitsForRows()) {
      throw refusal(
          ("On a stream, %s may wait for ever for a later row, so no stateful operator can follow"
                  + " it. Move it to the end of the query, or set %s and do not ignore nulls.")
              .formatted(text(), StreamSettings.IDLE_KEY_TIMEOUT.key()));
    }
    return readers.headStart() - 1000 * Math.floorDiv(-(longestWait() + order.unit() - 1), 1000);
  }

  /** Rows are held by one time, so a watermark on another would no longer be true. */
  void checkOtherTimes(AttributeSet relied) {
    for (Attribute column : Scala.list(relied.toSeq())) {
      if (EventOrder.isWatermarked(column)
          && !definitions.origin(column).semanticEquals(definitions.origin(order.time()))) {
        throw refusal(
            ("On a stream, %s holds rows by %s, so the next stateful operator cannot trust the"
                    + " watermark of %s. Leave that column out, or cast it to another type.")
                .formatted(text(), order.time().name(), column.name()));
      }
    }
  }

  /** The operator, which gives the kept columns of its input and of its results. */
  LogicalPlan plan(LogicalPlan input, AttributeSet kept, Readers readers, StoredMethods stored) {
    List<Expression> keys =
        Scala.list(window.partitionSpec()).stream().map(StreamWindow::storedKey).toList();
    List<Attribute> copied =
        Scala.list(input.output()).stream().filter(kept::contains).distinct().toList();
    OperatorRow row = new OperatorRow(order.lastMoment());
    OverProgram program = program(row, keys, input, copied, readers);

    Alias lateness =
        Columns.alias(order.lateness(program.headStart()), "time", order.time().metadata());
    List<NamedExpression> projection = new ArrayList<>(List.of(lateness));
    for (Expression value : row.values().subList(1, row.size())) {
      projection.add(
          Columns.alias(value, program.row().apply(projection.size()).name(), Metadata.empty()));
    }
    if (program.headStart() > 0 || order.unit() > 1) {
      projection.add(Columns.alias(order.lastMoment(), "_time", Metadata.empty()));
    }
    StructType keyType = new StructType();
    for (Expression key : keys) {
      projection.add(Columns.alias(key, "key" + keyType.size(), Metadata.empty()));
      keyType = keyType.add("key" + keyType.size(), key.dataType());
    }

    OverProgram resumed = program.with(stored.of(calls, manifestEntry(program, row, keyType)));

    List<Attribute> produced =
        new ArrayList<>(List.of(Columns.fresh("time", DataTypes.TimestampType, true)));
    List<NamedExpression> output = new ArrayList<>();
    copied.forEach(column -> output.add(Columns.standingFor(column, produce(column, produced))));
    output.addAll(Calls.replaced(Scala.seq(columns), call -> produce(call.window(), produced)));
    return new Project(
        Scala.seq(output),
        StatefulPlan.of(
            new OverProcessor(resumed, manifestEntry(resumed, row, keyType)),
            new Project(Scala.seq(projection), input),
            keyType,
            produced,
            readers.stateful() ? Optional.of(produced.get(0)) : Optional.empty()));
  }

  /** The store compares keys byte for byte, and in Avro cannot write a null in an array. */
  private static Expression storedKey(Expression value) {
    Expression key = GroupingKeys.of(value);
    return OverProgram.holdsCollections(key.dataType())
        ? new Packing(key, key.dataType(), true)
        : key;
  }

  private static Attribute produce(Expression value, List<Attribute> produced) {
    produced.add(Columns.fresh("output" + produced.size(), value.dataType(), value.nullable()));
    return produced.get(produced.size() - 1);
  }

  private OverProgram program(
      OperatorRow row,
      List<Expression> keys,
      LogicalPlan input,
      List<Attribute> copied,
      Readers readers) {
    List<SortOrder> sort =
        new ArrayList<>(List.of(Columns.ascending(row.field(order.lastMoment()))));
    Scala.list(window.orderSpec()).stream()
        .skip(1)
        .forEach(key -> sort.add((SortOrder) row.argument(key)));
    List<OverProgram.Framed> framed = new ArrayList<>();
    for (Call call : calls) {
      StreamCall bound =
          new StreamCall(
              StreamMethod.accepting(call).get(0),
              row.function(call),
              call.filter().map(row::argument).orElse(null),
              call.distinct(),
              1 + copied.size() + framed.size());
      framed.add(new OverProgram.Framed(Extents.of(call, order.unit(), row::argument), bound));
    }
    int framedFields = row.size();
    Predicate<Attribute> isKey = column -> keys.stream().anyMatch(column::semanticEquals);
    AttributeSet used = references().$plus$plus(Columns.set(Scala.seq(copied)));
    List<Integer> ties =
        Scala.list(input.output()).stream()
            .filter(
                column ->
                    used.contains(column) && !isKey.test(column) && isHeld(column, copied, row))
            .map(column -> row.field(column).ordinal())
            .toList();
    List<Integer> sources = new ArrayList<>(List.of(0));
    for (Attribute column : copied) {
      sources.add(
          isKey.test(column)
              ? row.size()
                  + IntStream.range(0, keys.size())
                      .filter(key -> keys.get(key).semanticEquals(column))
                      .findFirst()
                      .orElseThrow()
              : row.field(column).ordinal());
    }
    return new OverProgram(
        row.type(),
        framedFields,
        sort,
        ties,
        sources,
        framed,
        idleTimeout,
        headStart(readers),
        firstRows(readers));
  }

  private static boolean isHeld(Attribute column, List<Attribute> copied, OperatorRow row) {
    return copied.contains(column) || row.values().stream().anyMatch(column::semanticEquals);
  }

  /** With a timeout, a row that is dropped would still have kept its key from being idle. */
  private int firstRows(Readers readers) {
    Alias only = written.get(0);
    if (written.size() > 1
        || idleTimeout != Extent.UNBOUNDED
        || !(only.child() instanceof WindowExpression call
            && Call.of(call).kind() == Kind.ROW_NUMBER)) {
      return 0;
    }
    long limit =
        readers.limitOf(column -> definitions.origin(column).semanticEquals(only.toAttribute()));
    return limit > 0 && limit <= MOST_FIRST_ROWS ? (int) limit : 0;
  }

  private ManifestEntry manifestEntry(OverProgram program, OperatorRow row, StructType key) {
    Map<String, String> meaning = new LinkedHashMap<>();
    meaning.put("PARTITION BY", texts(Scala.list(window.partitionSpec())));
    meaning.put("ORDER BY", texts(Scala.list(window.orderSpec())));
    meaning.put("calls", text());
    meaning.put("key", key.catalogString());
    meaning.put("row", program.row().catalogString());
    meaning.put(
        "columns", texts(row.values().stream().filter(Attribute.class::isInstance).toList()));
    meaning.put(
        StoredMethods.PART,
        program.calls().stream().map(each -> each.call().method()).toList().toString());
    meaning.put(
        "idle key timeout", idleTimeout == Extent.UNBOUNDED ? "off" : duration(idleTimeout));
    meaning.put("delay for later operators", duration(program.headStart()));
    meaning.put(
        "row limit", program.firstRows() == 0 ? "none" : String.valueOf(program.firstRows()));
    if (extents().anyMatch(Extent::followsCalendar)) {
      meaning.put("time zone", SQLConf.get().sessionLocalTimeZone());
    }
    meaning.putAll(ManifestOptions.of(definitions.behind(results(), Columns.set(Scala.seqOf()))));
    return new ManifestEntry(text(), meaning);
  }

  private static String duration(long micros) {
    return new CalendarInterval(0, 0, micros).toString();
  }

  private String texts(List<? extends Expression> parts) {
    return ManifestText.of(parts.stream().map(definitions::written).toList());
  }

  private String text() {
    return Call.in(written).stream().map(this::text).collect(Collectors.joining(", "));
  }

  private String text(Call call) {
    Expression function = call.function();
    String text;
    if (function instanceof AggregateFunction aggregate
        && !(function instanceof AggregateWindowFunction)) {
      text =
          ManifestText.of(
              definitions.written(
                  aggregate.toAggregateExpression(call.distinct(), Scala.option(call.filter()))));
    } else {
      // A rank's arguments are the ORDER BY keys, which its SQL leaves out.
      text = ManifestText.of(definitions.written(function));
    }
    boolean hasFrame = function instanceof NthValue || !(function instanceof WindowFunction);
    return hasFrame
            && call.window().windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        ? text + " " + Call.describe((SpecifiedWindowFrame) folded(frame))
        : text;
  }

  private RuntimeException refusal(String message) {
    return Errors.analysis(Condition.INVALID_QUERY, message, written.get(0).child().origin());
  }
}
