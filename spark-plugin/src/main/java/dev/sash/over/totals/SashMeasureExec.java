package dev.sash.over.totals;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.node.JavaExec;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * {@code SashMeasure} in EXPLAIN: takes a {@link Measurement}, and has no rows. It stands under a
 * broadcast, which makes it a stage of an adaptive query.
 */
public final class SashMeasureExec extends JavaExec {

  private final Measurement measurement;

  public SashMeasureExec(Measurement measurement) {
    super(measurement);
    this.measurement = measurement;
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seqOf();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    measurement.take(session());
    return sparkContext().emptyRDD(ClassTag.apply(InternalRow.class));
  }
}
