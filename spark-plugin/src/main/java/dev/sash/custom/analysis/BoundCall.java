package dev.sash.custom.analysis;

import dev.sash.catalyst.Scala;
import dev.sash.custom.codec.Invocation;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A checked call, which waits in GROUP BY while Spark resolves the rest of the query. */
public final class BoundCall extends GroupingMarker {

  final Invocation invocation;
  private final Seq<Expression> inputs;
  private final Seq<Expression> results;

  public BoundCall(Invocation invocation, Seq<Expression> inputs, Seq<Expression> results) {
    super(invocation, inputs, results);
    this.invocation = invocation;
    this.inputs = inputs;
    this.results = results;
  }

  /** The row's time, then the columns that the function reads. */
  List<Expression> inputs() {
    return Scala.list(inputs);
  }

  /** The function's columns, as the query refers to them. */
  List<Attribute> results() {
    return Scala.list(results).stream().map(Attribute.class::cast).toList();
  }

  @Override
  public String prettyName() {
    return invocation.name();
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seq(Stream.concat(inputs().stream(), results().stream()).toList());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    List<Expression> all = Scala.list(children);
    return new BoundCall(
        invocation,
        Scala.seq(all.subList(0, inputs.size())),
        Scala.seq(all.subList(inputs.size(), all.size())));
  }
}
