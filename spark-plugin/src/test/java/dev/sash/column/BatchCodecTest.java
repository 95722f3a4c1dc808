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
  void numbersTakeTheBitsOfTheirRange(
      @ForAll int base,
      @ForAll @IntRange(max = 32) int bits,
      @ForAll @IntRange(max = 30) int shift) {
    Random random = new Random(base);

    int bytes =
        encodedBytes(
            DataTypes.LongType,
            row -> row % 7 == 0 ? null : base + (random.nextLong(1L << bits) << shift));
    assertThat(bytes).isLessThan(ROWS * bits / Byte.SIZE + ROWS / Byte.SIZE + MOST_OVERHEAD_BYTES);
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

  @Property(seed = "1", tries = 200, shrinking = ShrinkingMode.OFF)
  void multiplesOfAStepTakeTheBitsOfTheirCount(
      @ForAll long base,
      @ForAll @IntRange(min = 1) int step,
      @ForAll @IntRange(min = 17, max = 24) int bits) {
    Random random = new Random(base);
    IntFunction<Object> multiples =
        row -> row % 7 == 0 ? null : base / 2 + step * random.nextLong(1L << bits);
    assertThat(encodedBytes(DataTypes.LongType, multiples))
        .isLessThan(ROWS * (bits + 1) / Byte.SIZE + MOST_OVERHEAD_BYTES);
    // One value that the sample misses is no multiple.
    encodedBytes(
        DataTypes.LongType, row -> row == 9 ? (Object) (base / 2 + 1) : multiples.apply(row));
  }

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void textTakesTheBitsOfItsAlphabet(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 40) int letters) {
    Random random = new Random(seed);
    int first = random.nextInt(256);
    int length = 20 + random.nextInt(20);
    int bytes =
        encodedBytes(
            DataTypes.StringType,
            row -> {
              byte[] text = new byte[length];
              for (int at = 0; at < length; at++) {
                text[at] = (byte) (first + 3 * random.nextInt(letters));
              }
              return UTF8String.fromBytes(text);
            });
    int bits = letters > 32 ? Byte.SIZE : NarrowWords.bitsOf(letters - 1);
    assertThat(bytes).isLessThan(ROWS * length * bits / Byte.SIZE + 2 * MOST_OVERHEAD_BYTES);
  }

  /** It also checks that the values come back. */
  private static int encodedBytes(DataType type, IntFunction<Object> values) {
    RandomBatches batches = new RandomBatches(new Random(0), List.of(type));
    List<List<Object>> rows =
        IntStream.range(0, ROWS).mapToObj(values).map(Collections::singletonList).toList();
    BatchCodec codec = new BatchCodec(batches.schema);
    ByteBuffer encoded = codec.encode(batches.batch(rows), 0);
    assertThat(batches.rowsOf(codec.decode(encoded))).isEqualTo(rows);
    return encoded.limit();
  }
}
