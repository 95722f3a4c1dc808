package dev.sash.pattern.stream;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Substitution;
import dev.sash.catalyst.plan.RunsWindows;
import dev.sash.function.aggregate.StoredKeys;
import dev.sash.pattern.engine.Program;
import dev.sash.pattern.engine.Within;
import dev.sash.pattern.plan.SashPattern;
import dev.sash.stream.StatefulPlan;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.ManifestOptions;
import dev.sash.stream.manifest.ManifestText;
import dev.sash.stream.time.EventOrder;
import dev.sash.stream.waiting.WaitingRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** One pattern of a stream: the columns that it stores, and the operator that runs it. */
final class StreamPattern {
  private final Seq<Attribute> output;
  private final LogicalPlan input;
  private final Attribute time;

  /** The time, and then the other columns by name, so that their order in the query is free. */
  private final List<Attribute> stored;

  /** Over those columns alone. */
  private final SashPattern pattern;

  /** Refuses what cannot run. */
  StreamPattern(SashPattern written, AttributeSet read) {
    SashPattern needed = written.giving(read);
    output = written.output();
    input = written.child();
    time = eventTime(needed.program());
    stored =
        Stream.concat(
                Stream.of(time),
                Scala.list(input.output()).stream()
                    .filter(
                        column ->
                            (needed.references().contains(column) || read.contains(column))
                                && !column.semanticEquals(time))
                    .distinct()
                    .sorted(Comparator.comparing(ManifestText::of)))
            .toList();
    List<NamedExpression> standIns =
        stored.stream()
            .<NamedExpression>map(
                column -> Columns.standingFor(column, Literal.create(null, column.dataType())))
            .toList();
    pattern =
        (SashPattern)
            needed.mapChildren(child -> new Project(Scala.seq(standIns), new OneRowRelation()));
  }

  private static Attribute eventTime(Program program) {
    if (program.order().isEmpty()
        || !(program.order().head().child() instanceof Attribute column
            && EventOrder.isWatermarked(column))) {
      throw Errors.analysis(
          "On a stream, the first ORDER BY key of MATCH_RECOGNIZE must be a column with a watermark%s. Call withWatermark on the event time, and order by that column."
              .formatted(
                  program.order().isEmpty()
                      ? ""
                      : ", and " + RunsWindows.text(program.order().head().child()) + " has none"));
    } else if (!program.order().head().isAscending()) {
      throw Errors.analysis(
          "On a stream, MATCH_RECOGNIZE cannot be ordered by %s DESC, as a later row may always come. Order it ascending, and reverse the pattern."
              .formatted(column.name()));
    }
    return column;
  }

  LogicalPlan plan(SparkSession session) {
    Program written = pattern.program();
    List<NamedExpression> columns =
        new ArrayList<>(
            List.of(Columns.alias(new EventOrder(time, 1).lateness(0), "time", time.metadata())));
    StructType row = new StructType().add("time", time.dataType());
    for (Attribute column : stored.subList(1, stored.size())) {
      String name = "column" + row.size();
      columns.add(Columns.alias(column, name, Metadata.empty()));
      row = row.add(name, column.dataType());
    }
    StructType keyType = new StructType();
    for (Attribute key : Scala.list(written.keys())) {
      Expression value = StoredKeys.of(key);
      columns.add(Columns.alias(value, "key" + keyType.size(), Metadata.empty()));
      keyType = keyType.add("key" + keyType.size(), value.dataType());
    }

    List<Attribute> produced = new ArrayList<>();
    Map<ExprId, Expression> values = new HashMap<>();
    for (Attribute column : Scala.list(pattern.output())) {
      Attribute field =
          Columns.fresh("output" + produced.size(), column.dataType(), column.nullable());
      produced.add(field);
      values.put(column.exprId(), field);
    }
    Retention retention = Retention.of(written);
    PatternProcessor processor =
        new PatternProcessor(
            optimized(session),
            row,
            retention,
            manifestEntry(written, retention),
            WaitingRows.create());
    return new Project(
        // Operators above may still name a column that nothing reads.
        Scala.mapped(
            output,
            column ->
                Columns.standingFor(
                    column,
                    values.getOrDefault(column.exprId(), Literal.create(null, column.dataType())))),
        StatefulPlan.of(
            processor,
            new Project(Scala.seq(columns), input),
            keyType,
            produced,
            Optional.empty()));
  }

  /**
   * Some expressions run only once the optimiser has rewritten them, and it cannot reach into the
   * operator.
   */
  private Program optimized(SparkSession session) {
    LogicalPlan plan = session.sessionState().optimizer().execute(pattern);
    SashPattern rewritten = (SashPattern) plan.find(SashPattern.class::isInstance).get();
    // It may have moved a constant part below.
    Map<ExprId, Expression> moved = new HashMap<>();
    rewritten
        .child()
        .foreachUp(
            node -> {
              for (Expression column : Scala.list(node.expressions())) {
                if (column instanceof Alias alias && !pattern.inputSet().contains(alias)) {
                  moved.put(alias.exprId(), Substitution.in(alias.child(), moved));
                }
              }
              return BoxedUnit.UNIT;
            });
    return ((SashPattern)
            rewritten
                .mapExpressions(part -> Substitution.in(part, moved))
                .mapChildren(child -> pattern.child()))
        .program();
  }

  /** The measures are computed from the stored rows, and may change while those stay the same. */
  private ManifestEntry manifestEntry(Program program, Retention retention) {
    Map<String, String> meaning = new LinkedHashMap<>();
    meaning.put("PARTITION BY", ManifestText.of(Scala.list(program.keys())));
    meaning.put("ORDER BY", ManifestText.of(Scala.list(program.order())));
    meaning.put("output", program.clause().output().sql);
    meaning.put("AFTER MATCH SKIP", program.clause().skip().toString());
    meaning.put("pattern", program.clause().patternText());
    meaning.put("conditions", program.definitions(ManifestText::of));
    meaning.put(
        "columns",
        stored.stream()
            .map(column -> ManifestText.of(column) + " " + column.dataType().catalogString())
            .toList()
            .toString());
    meaning.put("rows kept for PREV", String.valueOf(retention.lookBack()));
    meaning.put("use of MATCH_NUMBER", program.numbersMatches() ? "yes" : "no");
    Within within = program.clause().within();
    if (within != null && within.followsCalendar()) {
      meaning.put("time zone", ManifestOptions.zone(within.zone()));
    }
    meaning.putAll(ManifestOptions.of(List.copyOf(program.writtenConditions().values())));
    return new ManifestEntry(program.summary(), meaning);
  }
}
