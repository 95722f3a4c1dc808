package dev.sash.memory;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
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
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.storage.BlockId;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one spill, each compressed and encrypted as Spark's settings say. No handle stays
 * open, and the file is deleted with its last block.
 */
final class SpillFile {
  /** Where one block lies. */
  record Block(SpillFile file, long offset, int storedBytes, int bytes) {
    public ByteBuffer read() {
      return file.read(this);
    }

    /** Call it once. */
    public void release() {
      if (--file.liveBlocks == 0) {
        file.delete();
      }
    }
  }

  private final SerializerManager serializers = SparkEnv.get().serializerManager();
  private final BlockId id;
  private final Path path;
  private int liveBlocks;

  private SpillFile() {
    var temporary = SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock();
    id = temporary._1();
    path = temporary._2().toPath();
  }

  /**
   * Writes blocks until there is none. A failure is unchecked: Spark would turn an IOException into
   * a refusal of memory, and operators would carry on without these blocks.
   */
  static List<Block> write(Supplier<@Nullable ByteBuffer> blocks) {
    SpillFile file = new SpillFile();
    try {
      return file.writeAll(blocks);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      if (file.liveBlocks == 0) {
        file.delete();
      }
    }
  }

  private List<Block> writeAll(Supplier<@Nullable ByteBuffer> blocks) throws IOException {
    List<Block> extents = new ArrayList<>();
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(path))) {
      long offset = 0;
      for (ByteBuffer block = blocks.get(); block != null; block = blocks.get()) {
        encoded.reset();
        try (OutputStream encoder = serializers.wrapStream(id, encoded)) {
          encoder.write(block.array(), block.arrayOffset(), block.limit());
        }
        encoded.writeTo(file);
        extents.add(new Block(this, offset, encoded.size(), block.limit()));
        offset += encoded.size();
      }
    }
    liveBlocks = extents.size();
    return extents;
  }

  private ByteBuffer read(Block extent) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] encoded = new byte[extent.storedBytes()];
      file.seek(extent.offset());
      file.readFully(encoded);
      byte[] block = new byte[extent.bytes()];
      try (InputStream decoder = serializers.wrapStream(id, new ByteArrayInputStream(encoded))) {
        new DataInputStream(decoder).readFully(block);
      }
      return ByteBuffer.wrap(block).order(ByteOrder.nativeOrder());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void delete() {
    // Spark removes what is left in its local folders when the executor stops.
    FileUtils.deleteQuietly(path.toFile());
  }
}
