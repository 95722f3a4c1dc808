package dev.sash.over.batch;

import dev.sash.memory.TaskPages;
import java.io.Serializable;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** What the operator shows in the Spark UI. A spread window counts no rows here: some are halos. */
public record WindowMetrics(
    @Nullable SQLMetric rows,
    @Nullable SQLMetric partitions,
    SQLMetric peakMemory,
    SQLMetric spillSize)
    implements Serializable {
  void add(long rowCount, long partitionCount, TaskPages memory) {
    if (rows != null && partitions != null) {
      rows.add(rowCount);
      partitions.add(partitionCount);
    }
    peakMemory.add(memory.peakBytes());
    spillSize.add(memory.spilledBytes());
  }
}
