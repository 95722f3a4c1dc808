package dev.sash.custom.analysis;

import dev.sash.custom.codec.Definition;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A call as the query wrote it. It never counts as resolved, which keeps Spark's rules off its
 * aggregation until {@link BindWindowCalls} has replaced it.
 */
public final class WindowCall extends GroupingMarker {

  final String name;
  final Definition definition;
  private final Seq<Expression> arguments;

  public WindowCall(String name, Definition definition, Seq<Expression> arguments) {
    super(name, definition, arguments);
    this.name = name;
    this.definition = definition;
    this.arguments = arguments;
  }

  @Override
  public boolean resolved() {
    return false;
  }

  @Override
  public String prettyName() {
    return name;
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new WindowCall(name, definition, children);
  }
}
