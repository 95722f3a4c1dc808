package dev.sash.over.spread;

import dev.sash.catalyst.node.JavaExec;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.immutable.Seq;

/** Hands rows to an exchange or a sort that a spread window runs itself. It is in no plan. */
public final class GivenRowsExec extends JavaExec {

  private final Seq<Attribute> output;
  private final RDD<InternalRow> rows;

  public GivenRowsExec(Seq<Attribute> output, RDD<InternalRow> rows) {
    super(output, rows);
    this.output = output;
    this.rows = rows;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return rows;
  }
}
