package dev.sash.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

class BatchCodecTest {
  private static final int ROWS = ColumnBatch.MOST_ROWS;
  private static final int MOST_OVERHEAD_BYTES = 64;

  @Property(seed = "1", tries = 150, shrinking = ShrinkingMode.OFF)
  void batchesComeBackAsTheyWent(@ForAll long seed) {
    Random random = new Random(seed);
    RandomBatches batches = RandomBatches.ofWidth(random, random.nextInt(4));
    BatchCodec encoder = new BatchCodec(batches.schema);
    BatchCodec decoder = random.nextBoolean() ? encoder : new BatchCodec(batches.schema);
    List<List<Object>> written = new ArrayList<>();
    List<ColumnBatch> decoded = new ArrayList<>();
    for (int count = 0; count < 4; count++) {
      List<List<Object>> rows = batches.rows();
      written.addAll(rows);
      int header = random.nextInt(20);
      ByteBuffer encoded = encoder.encode(batches.batch(rows), header);
      assertThat(encoded.limit() % Long.BYTES).isZero();

      // The bytes arrive in the middle of an array, which is then used for something else.
      int offset = random.nextInt(20);
      byte[] received = new byte[offset + encoded.limit()];
      encoded.get(received, offset, encoded.limit());
      ByteBuffer source = ByteBuffer.wrap(received).position(offset).slice().position(header);
      decoded.add(decoder.decode(source));
      Arrays.fill(received, (byte) -1);
    }
    assertThat(decoded.stream().flatMap(batch -> batches.rowsOf(batch).stream()).toList())
        .isEqualTo(written);
  }

  @Property(seed = "1", tries = 60, shrinking = ShrinkingMode.OFF)
  void numbersTakeTheBytesOfTheirRange(
      @ForAll int base,
      @ForAll @IntRange(max = 32) int bits,
      @ForAll @IntRange(max = 30) int shift) {
    Random random = new Random(base);
    int width = bits == 0 ? 0 : bits <= 8 ? 1 : bits <= 16 ? 2 : 4;
    int bytes =
        encodedBytes(
            DataTypes.LongType,
            row -> row % 7 == 0 ? null : base + (random.nextLong(1L << bits) << shift));
    assertThat(bytes).isLessThan(ROWS * width + ROWS / Byte.SIZE + MOST_OVERHEAD_BYTES);
  }

  @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF)
  void stringsThatRepeatAreWrittenOnce(@ForAll @IntRange(min = 1, max = 100) int distinct) {
    int length = 40;
    int bytes =
        encodedBytes(
            DataTypes.StringType,
            row -> UTF8String.fromString(("%" + length + "d").formatted(row % distinct)));
    assertThat(bytes).isLessThan(distinct * length + ROWS + MOST_OVERHEAD_BYTES);
  }

  private static int encodedBytes(DataType type, IntFunction<Object> values) {
    RandomBatches batches = new RandomBatches(new Random(0), List.of(type));
    List<List<Object>> rows =
        IntStream.range(0, ROWS).mapToObj(values).map(Collections::singletonList).toList();
    return new BatchCodec(batches.schema).encode(batches.batch(rows), 0).limit();
  }
}
