package dev.sash.memory;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.BlockId;

/**
 * The pages of one spill, each compressed and encrypted as Spark's settings say. No handle stays
 * open, and the file is deleted with its last page.
 */
final class SpillFile {
  /** Where one page lies. */
  record Extent(SpillFile file, long offset, int length) {}

  private final SerializerManager serializers = SparkEnv.get().serializerManager();
  private final BlockId block;
  private final Path path;
  private int livePages;

  SpillFile() {
    var temporary = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    block = temporary._1();
    path = temporary._2().toPath();
  }

  List<Extent> write(List<long[]> pages) throws IOException {
    List<Extent> extents = new ArrayList<>();
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(path))) {
      long offset = 0;
      for (long[] words : pages) {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
        bytes.order(ByteOrder.nativeOrder()).asLongBuffer().put(words);
        encoded.reset();
        try (OutputStream encoder = serializers.wrapStream(block, encoded)) {
          encoder.write(bytes.array());
        }
        encoded.writeTo(file);
        extents.add(new Extent(this, offset, encoded.size()));
        offset += encoded.size();
      }
    } catch (IOException failure) {
      Files.deleteIfExists(path);
      throw failure;
    }
    livePages = extents.size();
    return extents;
  }

  void read(Extent extent, long[] words) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] encoded = new byte[extent.length()];
      file.seek(extent.offset());
      file.readFully(encoded);
      try (InputStream decoder = serializers.wrapStream(block, new ByteArrayInputStream(encoded))) {
        ByteBuffer.wrap(decoder.readNBytes(words.length * Long.BYTES))
            .order(ByteOrder.nativeOrder())
            .asLongBuffer()
            .get(words);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void releasePage() {
    if (--livePages == 0) {
      // Spark removes what is left in its local folders when the executor stops.
      FileUtils.deleteQuietly(path.toFile());
    }
  }
}
