package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.major.Collations;
import dev.sash.custom.exec.Program;
import dev.sash.custom.exec.QueryText;
import dev.sash.custom.exec.StreamProcessor;
import dev.sash.stream.ManifestOptions;
import dev.sash.stream.ManifestText;
import dev.sash.stream.StatefulPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Turns one aggregation into four steps: compute the operator's input, run the operator, name its
 * output as the query does, and compute the select list.
 */
final class GroupByRewrite {
  private final Aggregate aggregate;
  private final BoundCall call;
  private final AttributeSet resultSet;
  private final List<Expression> keys = new ArrayList<>();
  private final RowLayout layout;

  /** The operator's output as the select list sees it: keys, results, then aggregates. */
  private final List<Attribute> output = new ArrayList<>();

  /** What the columns of {@link #output} hold. */
  private final List<Expression> sources = new ArrayList<>();

  GroupByRewrite(Aggregate aggregate, BoundCall call) {
    this.aggregate = aggregate;
    this.call = call;
    this.resultSet = AttributeSet.apply(Scala.<Expression>seq(call.results()));
    this.layout = new RowLayout(call);
  }

  LogicalPlan plan() {
    for (Expression item : Scala.list(aggregate.groupingExpressions())) {
      boolean isResult = item instanceof Attribute column && resultSet.contains(column);
      if (!isResult && !(item instanceof BoundCall) && find(item).isEmpty()) {
        addKey(item);
      }
    }
    call.results().forEach(this::addOutput);
    Seq<NamedExpression> selectList =
        Scala.mapped(
            aggregate.aggregateExpressions(),
            item -> (NamedExpression) overOutput((Expression) item));

    LogicalPlan operator = operator();
    List<NamedExpression> named = new ArrayList<>();
    for (Attribute column : output) {
      Expression value = operator.output().apply(named.size());
      named.add(Columns.standingFor(column, value));
    }
    return new Project(selectList, new Project(Scala.seq(named), operator));
  }

  private void addKey(Expression key) {
    boolean session =
        key instanceof Attribute column && column.metadata().contains(SessionWindow.marker());
    if (session
        || !RowOrdering.isOrderable(key.dataType())
        || key.exists(AggregateExpression.class::isInstance)) {
      throw Errors.analysis(
          "%s of type %s cannot be a key of window function `%s`. %s"
              .formatted(
                  key.sql(),
                  key.dataType().sql(),
                  call.prettyName(),
                  "A key is a sortable value of one row."));
    }
    keys.add(key);
    addOutput(key);
  }

  private Attribute addOutput(Expression source) {
    Attribute column =
        source instanceof Attribute same
            ? same
            : Columns.fresh("grouped" + output.size(), source.dataType(), source.nullable());
    sources.add(source);
    output.add(column);
    return column;
  }

  private Optional<Attribute> find(Expression expression) {
    return IntStream.range(0, sources.size())
        .filter(index -> sources.get(index).semanticEquals(expression))
        .mapToObj(output::get)
        .findFirst();
  }

  private Expression overOutput(Expression expression) {
    Optional<Attribute> known = expression instanceof Alias ? Optional.empty() : find(expression);
    if (known.isPresent()) {
      return expression instanceof Attribute ? expression : known.get();
    }
    if (expression instanceof AggregateExpression function) {
      layout.add(function);
      return addOutput(function);
    }
    if (expression instanceof Attribute column) {
      throw Errors.analysis(
          "%s is not a key, a column of window function `%s` or an aggregate. %s"
              .formatted(
                  column.sql(), call.prettyName(), "Add it to GROUP BY, or wrap it in first()."));
    }
    return expression.mapChildren(this::overOutput);
  }

  private LogicalPlan operator() {
    LogicalPlan input = withoutPlaceholders(aggregate.child());
    List<Alias> row = new ArrayList<>();
    for (Expression value : layout.values()) {
      // Spark takes the one marked column for the event time, and drops late rows by it.
      boolean watermarked = row.isEmpty() && EventTimeColumn.hasWatermark(value);
      Metadata metadata = watermarked ? ((Attribute) value).metadata() : Metadata.empty();
      row.add(
          Columns.alias(ofInput(value), row.isEmpty() ? "time" : "input" + row.size(), metadata));
    }
    List<Alias> key = new ArrayList<>();
    for (Expression value : keys) {
      key.add(
          Columns.alias(Columns.normalized(ofInput(value)), "key" + key.size(), Metadata.empty()));
    }
    List<NamedExpression> projection = new ArrayList<>(row);
    projection.addAll(key);
    LogicalPlan rows =
        new Filter(
            new IsNotNull(row.get(0).toAttribute()), new Project(Scala.seq(projection), input));

    List<Attribute> produced = new ArrayList<>();
    for (Attribute column : output) {
      produced.add(Columns.fresh("output" + produced.size(), column.dataType(), column.nullable()));
    }
    Program program =
        new Program(
            call.invocation,
            call.invocation.load().signature().clock(),
            schema(key),
            schema(row),
            layout.aggregates(),
            LimitSettings.read(SQLConf.get()),
            SQLConf.get().windowExecBufferSpillThreshold(),
            new Program.Position(call.origin()));
    if (!rows.isStreaming()) {
      Seq<Expression> now =
          program.readsCurrentTime() ? Scala.seqOf(new CurrentTimestamp()) : Scala.seqOf();
      return new SashWindowFunction(program, now, rows.output(), Scala.seq(produced), rows);
    }
    Optional<Attribute> firingTime =
        call.results().stream()
            .filter(EventTimeColumn::hasWatermark)
            .map(column -> produced.get(output.indexOf(column)))
            .findFirst();
    if (!Collations.isBinaryStable(program.key())) {
      throw Errors.analysis(
          "A stream compares the keys of window function `%s` byte for byte. %s"
              .formatted(call.prettyName(), "Give them the collation UTF8_BINARY."));
    }
    QueryText text =
        new QueryText(
            ManifestText.of(keys),
            ManifestText.of(call.inputs()),
            ManifestText.of(sources.subList(keys.size() + call.results().size(), sources.size())),
            ManifestOptions.of(Scala.list(Columns.concat(sources, call.inputs()))));
    return StatefulPlan.of(
        new StreamProcessor(program, text), rows, program.key(), produced, firingTime);
  }

  /** Spark's rules for window() and SQL functions may have put operators above the placeholders. */
  private LogicalPlan withoutPlaceholders(LogicalPlan plan) {
    if (plan.outputSet().intersect(resultSet).isEmpty()) {
      return plan;
    }
    LogicalPlan node = plan.mapChildren(this::withoutPlaceholders);
    List<Attribute> columns = Scala.list(node.output());
    Predicate<Integer> kept = ordinal -> !resultSet.contains(columns.get(ordinal));
    if (node instanceof Project project) {
      node = new Project(only(project.projectList(), kept), project.child());
    } else if (node instanceof Expand expand) {
      Seq<Seq<Expression>> projections = Scala.mapped(expand.projections(), row -> only(row, kept));
      node = new Expand(projections, only(expand.output(), kept), expand.child());
    }
    Scala.list(node.expressions()).forEach(this::ofInput);
    return node;
  }

  private Expression ofInput(Expression value) {
    if (value.references().intersect(resultSet).nonEmpty()) {
      throw Errors.analysis(
          "Keys and aggregates read the input of window function `%s`, so cannot use %s. %s"
              .formatted(call.prettyName(), value.sql(), "Use its columns in an outer query."));
    }
    return value;
  }

  private static <T> Seq<T> only(Seq<T> items, Predicate<Integer> kept) {
    return Scala.seq(
        IntStream.range(0, items.size()).filter(kept::test).mapToObj(items::apply).toList());
  }

  private static StructType schema(List<Alias> columns) {
    return DataTypes.createStructType(
        columns.stream()
            .map(column -> DataTypes.createStructField(column.name(), column.dataType(), true))
            .toList());
  }
}
