package dev.sash.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sash.custom.EventStream;
import dev.sash.custom.EventStream.Event;
import java.nio.file.Path;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChooseStateStoreTest {
  @Test
  void onlyAStreamWithSashsStateGetsRocksDb(@TempDir Path folder) throws Exception {
    try (EventStream stream = new EventStream(folder.resolve("over"), "0 seconds")) {
      stream.spark.conf().unset(EventStream.PROVIDER);
      String sql = "SELECT n, sum(n) OVER (ORDER BY ts) FROM events";
      stream.start(sql);
      assertThat(stream.process(Event.at(1, 1, "", 1), Event.at(2, 1, "", 2)))
          .containsExactly("1|1");
      stream.start(sql);
      assertThat(stream.process(Event.at(3, 1, "", 4))).containsExactly("2|3");
      assertThat(stream.checkpoint.resolve("offsets/0")).content().contains("RocksDBStateStore");
      assertThat(stream.spark.streams().listListeners()).isEmpty();

      Path other = folder.resolve("other");
      stream
          .spark
          .table("unmarked")
          .dropDuplicates("k")
          .writeStream()
          .format("noop")
          .option("checkpointLocation", other.toString())
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
      assertThat(other.resolve("offsets/0")).content().contains("HDFSBackedStateStore");
    }
  }
}
