package dev.sash.time.session;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.expression.Structs;
import dev.sash.catalyst.shim.TimestampArithmetic;
import dev.sash.column.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** A row's session as two columns, which shuffle and sort as words where the struct does not. */
final class SessionBounds {
  private final Attribute session;
  private final List<Attribute> columns;

  SessionBounds(Attribute session) {
    this.session = session;
    this.columns =
        Arrays.stream(((StructType) session.dataType()).fields())
            .map(field -> Columns.fresh(field.name(), field.dataType(), true))
            .toList();
  }

  static boolean fit(DataType type) {
    return type instanceof StructType struct
        && struct.size() == 2
        && Arrays.stream(struct.fields())
            .allMatch(field -> ValueLayout.of(field.dataType()) == ValueLayout.LONG);
  }

  Attribute session() {
    return session;
  }

  /** The start and the end. */
  List<Attribute> columns() {
    return columns;
  }

  /** Those columns, as read from the struct. */
  List<NamedExpression> fields() {
    return named(List.of(Structs.field(session, 0), Structs.field(session, 1)));
  }

  /** Some of the input's columns, and the bounds. The struct is not made if nothing reads it. */
  Project beside(AttributeSet read, LogicalPlan input) {
    if (input instanceof Project project && !read.contains(session) && project.deterministic()) {
      List<NamedExpression> all = Scala.list(project.projectList());
      for (NamedExpression column : all) {
        if (column.exprId().equals(session.exprId())
            && Columns.value(column) instanceof CreateNamedStruct struct) {
          List<NamedExpression> bounds =
              named(Scala.list(Scala.mapped(struct.valExprs(), SessionBounds::withoutCalendar)));
          return new Project(Columns.concat(among(all, read), bounds), project.child());
        }
      }
    }
    return new Project(Columns.concat(among(Scala.list(input.output()), read), fields()), input);
  }

  private static List<NamedExpression> among(List<NamedExpression> all, AttributeSet wanted) {
    return all.stream().filter(wanted::contains).toList();
  }

  private List<NamedExpression> named(List<Expression> values) {
    return List.of(
        Columns.standingFor(columns.get(0), values.get(0)),
        Columns.standingFor(columns.get(1), values.get(1)));
  }

  /** Spark adds even hours by way of a zoned date. It is left to report an overflow. */
  private static Expression withoutCalendar(Expression bound) {
    return bound.transformUp(
        Scala.rule(
            part -> {
              if (!(TimestampArithmetic.addsInterval(part)
                  && part.children().head() instanceof Attribute time
                  && ValueLayout.of(time.dataType()) == ValueLayout.LONG
                  && part.children().last() instanceof Literal literal
                  && literal.value() instanceof CalendarInterval gap
                  && gap.months == 0
                  && gap.days == 0
                  && gap.microseconds > 0)) {
                return part;
              }
              Expression start =
                  new PreciseTimestampConversion(time, time.dataType(), DataTypes.LongType);
              Expression end = new Add(start, micros(gap.microseconds));
              return new If(
                  new LessThanOrEqual(start, micros(Long.MAX_VALUE - gap.microseconds)),
                  new PreciseTimestampConversion(end, DataTypes.LongType, part.dataType()),
                  part);
            }));
  }

  private static Expression micros(long value) {
    return Literal.create(value, DataTypes.LongType);
  }
}
