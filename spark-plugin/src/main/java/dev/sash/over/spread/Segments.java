package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.catalyst.expression.Columns;
import dev.sash.catalyst.shim.Exchanges;
import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.operator.Batches;
import dev.sash.operator.exchange.ByNumber;
import dev.sash.operator.exchange.SashExchangeExec;
import dev.sash.operator.sort.SashSortExec;
import dev.sash.settings.Switches;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.REPARTITION_BY_NUM$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** The shuffle that holds the rows by segment. Summaries, halos and results all come from it. */
final class Segments {
  /**
   * The segments from {@code first} to before {@code end}, as one partition.
   *
   * @param fingerprint what their summaries add up to, if they have any
   */
  record Read(int first, int end, @Nullable Long fingerprint) {}

  private final RowForm form;
  private final Seq<Attribute> shuffled;
  private final ShuffleExchangeLike shuffle;

  Segments(RDD<InternalRow> input, RowForm form, Cuts cuts, SQLConf conf) {
    this.form = form;
    Attribute segment = Columns.fresh("segment", DataTypes.IntegerType, false);
    Seq<Attribute> columns = Columns.concat(Scala.list(form.columns()), List.of(segment));
    shuffled = columns;
    SparkPlan routed =
        new GivenRowsExec(
            columns,
            Batches.map(
                input,
                form.input(),
                columns,
                (index, rows) -> cuts.route(form.number(index, rows), form)));
    Partitioning bySegment = new ByNumber(segment, cuts.segments());
    ShuffleOrigin origin = REPARTITION_BY_NUM$.MODULE$;
    shuffle =
        Switches.EXCHANGE.get(conf)
            ? new SashExchangeExec(bySegment, routed, origin, Option.empty())
            : Exchanges.shuffle(bySegment, routed, origin);
  }

  /**
   * An input is spread only if it has the same rows when it is computed again. Should one not, as
   * when a function is wrongly declared deterministic, every carry would be wrong, so the task
   * fails.
   */
  static BatchSource checked(BatchSource rows, RowForm form, long fingerprint) {
    long[] found = {0};
    return () -> {
      ColumnBatch batch = rows.nextBatch();
      if (batch != null) {
        found[0] += form.fingerprint(batch);
      } else if (found[0] != fingerprint) {
        throw new IllegalStateException(
            "The input of a window gave other rows when Spark computed it again. Run the query"
                + " again, write that input to a table first, or set %s to false."
                    .formatted(Switches.SPREAD.key()));
      }
      return batch;
    };
  }

  RDD<InternalRow> read(List<Read> reads, boolean sorted) {
    RowForm rowForm = form;

    int[] withoutSegment = IntStream.range(0, form.columns().size()).toArray();
    @Nullable Long[] fingerprints = reads.stream().map(Read::fingerprint).toArray(Long[]::new);
    RDD<InternalRow> rows =
        Batches.map(
            Exchanges.read(
                shuffle,
                reads.stream()
                    .map(
                        read ->
                            new CoalescedPartitionSpec(read.first(), read.end(), Option.empty()))
                    .toList()),
            shuffled,
            form.columns(),
            (index, routed) -> {
              BatchSource batches = routed.map(batch -> batch.select(withoutSegment));
              Long fingerprint = fingerprints[index];
              return fingerprint == null ? batches : checked(batches, rowForm, fingerprint);
            });
    return sorted
        ? new SashSortExec(Scala.seq(form.cutOrder()), new GivenRowsExec(form.columns(), rows))
            .execute()
        : rows;
  }

  RowForm form() {
    return form;
  }
}
