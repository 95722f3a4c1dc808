package dev.sash.column;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Draws rows of longs, strings and nulls as plain lists, and turns them into batches and back. */
final class RandomBatches {
  private static final long[] EDGES = {0, -1, 1, Long.MIN_VALUE, Long.MAX_VALUE};

  final BatchSchema schema;
  private final Random random;

  RandomBatches(Random random, List<DataType> types) {
    this.random = random;
    this.schema = new BatchSchema(types);
  }

  static RandomBatches ofWidth(Random random, int width) {
    return new RandomBatches(
        random,
        Stream.generate(() -> random.nextBoolean() ? DataTypes.LongType : DataTypes.StringType)
            .limit(width)
            .toList());
  }

  /** One batch's rows. Each column has its own range, number of values and share of nulls. */
  List<List<Object>> rows() {
    int size =
        switch (random.nextInt(8)) {
          case 0 -> ColumnBatch.MOST_ROWS;
          case 1, 2 -> 1 + random.nextInt(9);
          default -> 1 + random.nextInt(300);
        };
    List<Supplier<Object>> columns =
        IntStream.range(0, schema.width()).mapToObj(this::values).toList();
    return Stream.generate(() -> columns.stream().map(Supplier::get).toList()).limit(size).toList();
  }

  private Supplier<Object> values(int ordinal) {
    Supplier<Object> fresh = schema.holdsBytes(ordinal) ? strings() : longs();
    List<Object> few = Stream.generate(fresh).limit(1L << random.nextInt(9)).toList();
    Supplier<Object> values =
        random.nextBoolean() ? fresh : () -> few.get(random.nextInt(few.size()));
    int nullPercent = new int[] {0, 0, 0, 2, 50, 100}[random.nextInt(6)];
    return () -> random.nextInt(100) < nullPercent ? null : values.get();
  }

  private Supplier<Object> longs() {
    if (random.nextInt(6) == 0) {
      return () -> EDGES[random.nextInt(EDGES.length)];
    }
    long base = random.nextBoolean() ? 0 : random.nextLong();
    int bits = 1 + random.nextInt(Long.SIZE);
    int shift = random.nextBoolean() ? 0 : random.nextInt(Long.SIZE);
    return () -> base + (random.nextLong() >>> (Long.SIZE - bits) << shift);
  }

  /** Many differ only in a length or a last byte, as zeros pad a word too. */
  private Supplier<Object> strings() {
    int longest = new int[] {7, 8, 20, 300}[random.nextInt(4)];
    boolean zeros = random.nextBoolean();
    return () -> {
      byte[] bytes = new byte[random.nextInt(longest + 1)];
      if (!zeros) {
        random.nextBytes(bytes);
      } else if (bytes.length > 0) {
        bytes[bytes.length - 1] = (byte) -random.nextInt(2);
      }
      return UTF8String.fromBytes(bytes);
    };
  }

  ColumnBatch batch(List<List<Object>> rows) {
    WordColumn[] columns = new WordColumn[schema.width()];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      ColumnWriter writer = new ColumnWriter(schema.layout(ordinal)).start(rows.size());
      for (int row = 0; row < rows.size(); row++) {
        Object value = rows.get(row).get(ordinal);
        if (value == null) {
          writer.setNull(row);
        } else if (value instanceof UTF8String text) {
          writer.set(row, text);
        } else {
          writer.words()[row] = (Long) value;
        }
      }
      columns[ordinal] = writer.finish(rows.size());
    }
    return new ColumnBatch(rows.size(), columns);
  }

  List<List<Object>> rowsOf(ColumnBatch batch) {
    BatchRow view = new BatchRow(schema);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      rows.add(Arrays.asList(view.at(batch, row).copy().values()));
    }
    return rows;
  }
}
