package dev.sash.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Projections;
import dev.sash.testing.AggregateCalls;
import dev.sash.testing.Sessions;
import dev.sash.testing.SparkVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Every aggregate in Spark's registry, side by side in one driver, against Spark's answers. */
@ParameterizedClass
@ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
class AggregateDriverTest {
  private static Project readers;
  private static Aggregate plan;
  private static Row expected;

  private final List<AggregateExpression> aggregates;
  private final AggregateDriver driver;
  private final List<InternalRow> rows;
  private final UnsafeProjection packing;

  @BeforeAll
  static void askSpark() {
    // Earlier optimisers leave the readers in the aggregate.
    SparkVersion.assumeAtLeast("4.0");
    SparkSession spark = Sessions.flagsOff();
    String columns =
        AggregateCalls.all().stream()
            .map(call -> call.read() + ", " + call.read("FILTER (WHERE id % 5 > 0)"))
            .collect(Collectors.joining(", "));
    AggregateCalls.register(spark);
    Dataset<Row> query = spark.sql("SELECT " + columns + " FROM " + AggregateCalls.VIEW);
    // Spark moves what reads the aggregates into a projection above them.
    readers = (Project) query.queryExecution().optimizedPlan();
    plan = (Aggregate) readers.child();
    expected = query.collectAsList().get(0);
  }

  AggregateDriverTest(String mode) {
    Sessions.flagsOff().conf().set("spark.sql.codegen.factoryMode", mode);
    aggregates =
        Scala.list(plan.aggregateExpressions()).stream()
            .flatMap(column -> Columns.descendants((Expression) column))
            .filter(AggregateExpression.class::isInstance)
            .map(AggregateExpression.class::cast)
            .toList();
    driver =
        new AggregateDriver(
            aggregates.stream()
                .map(
                    each ->
                        new FilteredAggregate(
                            each.aggregateFunction(), Scala.optional(each.filter()).orElse(null)))
                .toList(),
            plan.child().output());
    rows = Scala.list(((LocalRelation) plan.child()).data());
    packing = UnsafeProjection.create(plan.child().schema());
  }

  @Test
  void theRegistryHasAllThreeKinds() {
    assertThat(AggregateCalls.all()).hasSizeGreaterThan(70);
    assertThat(aggregates)
        .map(AggregateExpression::aggregateFunction)
        .hasAtLeastOneElementOfType(DeclarativeAggregate.class)
        .hasAtLeastOneElementOfType(HyperLogLogPlusPlus.class)
        .hasAtLeastOneElementOfType(TypedImperativeAggregate.class);
  }

  @Test
  void resultsOutliveTheirBufferAndItsRows() {
    InternalRow buffer = updated(driver.newBuffer(), 0, rows.size());
    InternalRow results = driver.evaluate(buffer);
    driver.initialize(buffer);
    updated(buffer, 3, 5);
    assertSparksAnswers(results);
  }

  @Test
  void mergesPartsInOrder() {
    List<InternalRow> parts =
        IntStream.of(0, 8, 16)
            .mapToObj(from -> updated(driver.newBuffer(), from, from + 8))
            .toList();
    InternalRow total = driver.newBuffer();
    parts.forEach(part -> withStored(part, stored -> driver.merge(total, stored)));
    assertSparksAnswers(driver.evaluate(total));
  }

  @Test
  void takesRowsAfterEachRestoreAndPeek() {
    InternalRow buffer = driver.newBuffer();
    for (int from = 0; from < rows.size(); from += 6) {
      InternalRow restored = driver.newBuffer();
      updated(restored, 7, 9);
      updated(buffer, from, from + 3);
      driver.peek(buffer);
      updated(buffer, from + 3, from + 6);
      withStored(buffer, stored -> driver.restore(restored, stored));
      buffer = restored;
    }
    assertSparksAnswers(driver.peek(buffer));
  }

  @Test
  void takesRowsAfterAMerge() {
    InternalRow buffer = updated(driver.newBuffer(), 0, 8);
    withStored(updated(driver.newBuffer(), 8, 16), stored -> driver.merge(buffer, stored));
    assertSparksAnswers(driver.evaluate(updated(buffer, 16, rows.size())));
  }

  /** Each row is wiped after its use, so a buffer that points into one goes wrong. */
  private InternalRow updated(InternalRow buffer, int from, int to) {
    for (InternalRow row : rows.subList(from, to)) {
      lend(packing.apply(row), lent -> driver.update(buffer, lent));
    }
    return buffer;
  }

  private void withStored(InternalRow buffer, Consumer<UnsafeRow> reader) {
    lend(driver.store(buffer), reader);
  }

  private static void lend(UnsafeRow row, Consumer<UnsafeRow> reader) {
    UnsafeRow lent = row.copy();
    reader.accept(lent);
    Arrays.fill((byte[]) lent.getBaseObject(), (byte) 0);
  }

  private void assertSparksAnswers(InternalRow results) {
    Object[] values =
        Scala.list(plan.aggregateExpressions()).stream()
            .map(
                column ->
                    ((Expression) column)
                        .transformDown(
                            Scala.rule(
                                part ->
                                    part instanceof AggregateExpression aggregate
                                        ? new BoundReference(
                                            aggregates.indexOf(aggregate), part.dataType(), true)
                                        : part))
                        .eval(results))
            .toArray();
    List<String> differences = new ArrayList<>();
    for (int index = 0; index < expected.size(); index++) {
      NamedExpression column = readers.projectList().apply(index);
      Expression read = Projections.bind((Expression) column, plan.output());
      String actual = Objects.toString(read.eval(new GenericInternalRow(values)), null);
      if (!Objects.equals(actual, expected.getString(index))) {
        differences.add("%s is %s, not %s".formatted(column.name(), actual, expected.get(index)));
      }
    }
    assertThat(differences).isEmpty();
  }
}
