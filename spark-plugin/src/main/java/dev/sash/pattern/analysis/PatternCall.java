package dev.sash.pattern.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.node.JavaExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A part of an expression that has a meaning only in MATCH_RECOGNIZE, as it was written. */
public final class PatternCall extends JavaExpression {
  /** Each is named as in SQL, but for a variable before a column. */
  public enum Kind {
    VARIABLE,
    PREV,
    NEXT,
    FIRST,
    LAST,
    RUNNING,
    FINAL,
    CLASSIFIER,
    MATCH_NUMBER
  }

  final Kind kind;

  /** A variable or a subset, for VARIABLE and CLASSIFIER. Empty for all rows. */
  final String variable;

  final Seq<Expression> arguments;

  public PatternCall(Kind kind, String variable, Seq<Expression> arguments) {
    super(kind, variable, arguments);
    this.kind = kind;
    this.variable = variable;
    this.arguments = arguments;
  }

  boolean isLogical() {
    return kind == Kind.FIRST || kind == Kind.LAST;
  }

  boolean isSemantics() {
    return kind == Kind.RUNNING || kind == Kind.FINAL;
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> replacements) {
    return new PatternCall(kind, variable, replacements);
  }

  @Override
  public DataType dataType() {
    return switch (kind) {
      case CLASSIFIER -> DataTypes.StringType;
      case MATCH_NUMBER -> DataTypes.LongType;
      default -> arguments.head().dataType();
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

  @Override
  public String sql() {
    String text = Scala.mapped(arguments, Columns::sql).mkString(", ");
    if (kind == Kind.VARIABLE) {
      return variable + "." + (arguments.head() instanceof Literal ? "*" : text);
    }
    return isSemantics() ? kind + " " + text : kind + "(" + variable + text + ")";
  }

  @Override
  public String toString() {
    return sql();
  }

  private IllegalStateException unevaluable() {
    return new IllegalStateException(sql() + " is not resolved");
  }
}
