package dev.sash.stream;

import dev.sash.catalyst.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.streaming.TimeMode;

/**
 * The logic of one of Sash's stateful operators. Its keys, values and results are internal rows.
 */
public abstract class RowProcessor
    extends StatefulProcessor<InternalRow, InternalRow, InternalRow> {
  private static final long serialVersionUID = 1L;

  /** The clock of its timers. */
  public abstract TimeMode timeMode();

  /** Spark's physical operator moved in 4.1, so it is known by what it holds. */
  static Optional<RowProcessor> of(SparkPlan operator) {
    return Scala.optional(operator.productIterator().find(RowProcessor.class::isInstance))
        .map(RowProcessor.class::cast);
  }
}
