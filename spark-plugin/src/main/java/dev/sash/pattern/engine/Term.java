package dev.sash.pattern.engine;

import dev.sash.catalyst.node.JavaExpression;
import dev.sash.catalyst.plan.RunsWindows;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * A value that depends on the match. Conditions, measures and the arguments of aggregates read
 * nothing else, and read it as a column of its own, so that Spark's rules may rewrite them freely.
 */
public final class Term extends JavaExpression {
  /** What it is of its place. */
  public enum Kind {
    COLUMN,
    CLASSIFIER,
    MATCH_NUMBER,
    ROW_COUNT,
    AGGREGATE,
    DISTINCT_AGGREGATE
  }

  public final Kind kind;
  public final Place place;

  /** A column of the input, or an aggregate function of other terms. */
  public final Expression value;

  final Expression filter;

  public Term(Kind kind, Place place, Expression value, Expression filter) {
    super(kind, place, value, filter);
    this.kind = kind;
    this.place = place;
    this.value = value;
    this.filter = filter;
  }

  public static Term column(Place place, Attribute column) {
    return new Term(Kind.COLUMN, place, column, Literal.TrueLiteral());
  }

  /** One that needs no value. */
  public static Term of(Kind kind, Place place) {
    return new Term(kind, place, Literal.TrueLiteral(), Literal.TrueLiteral());
  }

  boolean isAggregate() {
    return kind == Kind.AGGREGATE || kind == Kind.DISTINCT_AGGREGATE;
  }

  @Override
  public DataType dataType() {
    return switch (kind) {
      case CLASSIFIER -> DataTypes.StringType;
      case MATCH_NUMBER, ROW_COUNT -> DataTypes.LongType;
      case COLUMN, AGGREGATE, DISTINCT_AGGREGATE -> value.dataType();
    };
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public Object eval(InternalRow row) {
    throw unevaluable();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw unevaluable();
  }

  /** Manifests keep this text. */
  @Override
  public String sql() {
    String semantics = place.isFinal() ? "FINAL " : "";
    String variables = Place.text(place.variables());
    return switch (kind) {
      case COLUMN ->
          place.text(
              place.qualified(
                  value instanceof AttributeReference ? RunsWindows.text(value) : value.sql()));
      case CLASSIFIER -> place.text("CLASSIFIER(" + variables + ")");
      case MATCH_NUMBER -> "MATCH_NUMBER()";
      case ROW_COUNT -> semantics + "count(" + place.qualified("*") + ")";
      case AGGREGATE, DISTINCT_AGGREGATE ->
          semantics
              + (value instanceof AggregateFunction function
                  ? function.sql(kind == Kind.DISTINCT_AGGREGATE)
                  : value.sql())
              + (filter.equals(Literal.TrueLiteral()) ? "" : " FILTER (WHERE " + filter.sql() + ")")
              + (variables.isEmpty() ? "" : " OF " + variables);
    };
  }

  @Override
  public String toString() {
    return sql();
  }

  private IllegalStateException unevaluable() {
    return new IllegalStateException("Only SashPattern evaluates " + sql());
  }
}
