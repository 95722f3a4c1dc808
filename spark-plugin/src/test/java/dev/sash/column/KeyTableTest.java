package dev.sash.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

class KeyTableTest {
  @Property(seed = "1", tries = 80, shrinking = ShrinkingMode.OFF)
  void numbersKeysAsTheyFirstCome(@ForAll long seed) {
    Random random = new Random(seed);
    RandomBatches batches = RandomBatches.ofWidth(random, random.nextInt(4));
    Checked table = new Checked(batches);
    List<List<Object>> seen = new ArrayList<>();
    for (int step = 0; step < 8; step++) {
      List<List<Object>> rows = new ArrayList<>(batches.rows());
      seen.addAll(rows);
      if (random.nextBoolean()) {
        // A key returns in a column that differs in having nulls or a heap.
        rows.replaceAll(row -> seen.get(random.nextInt(seen.size())));
      }
      table.number(rows, random.nextInt(rows.size() + 1));
      table.checkKeys();
      if (random.nextInt(6) == 0) {
        table.clear();
      }
    }
  }

  /** Among so many keys, some agree in the 32 bits of the hash that a slot keeps. */
  @Property(seed = "1", shrinking = ShrinkingMode.OFF)
  void tellsKeysOfOneHashApart(@ForAll boolean strings) {
    Random random = new Random(1);
    DataType type = strings ? DataTypes.StringType : DataTypes.LongType;
    Checked table = new Checked(new RandomBatches(random, List.of(type)));
    for (int count = 0; count < 80; count++) {
      table.number(
          Stream.generate(() -> random.nextInt(4) == 0 ? random.nextInt(9999) : random.nextLong())
              .map(key -> List.<Object>of(strings ? UTF8String.fromString("key " + key) : key))
              .limit(ColumnBatch.MOST_ROWS)
              .toList(),
          0);
    }
    table.checkKeys();
    table.clear();
    table.number(table.batches.rows(), 0);
    table.checkKeys();
  }

  /** A table beside its model. */
  private static final class Checked {
    final RandomBatches batches;
    private final KeyTable table;
    private final Map<List<Object>, Integer> model = new LinkedHashMap<>();

    Checked(RandomBatches batches) {
      this.batches = batches;
      this.table = new KeyTable(batches.schema);
    }

    void number(List<List<Object>> rows, int cut) {
      ColumnBatch batch = batches.batch(rows);
      int[] numbers = new int[rows.size()];
      table.number(batch, 0, cut, numbers);
      table.number(batch, cut, rows.size(), numbers);
      assertThat(numbers)
          .isEqualTo(
              rows.stream()
                  .mapToInt(row -> model.computeIfAbsent(row, key -> model.size()))
                  .toArray());
    }

    void checkKeys() {
      WordColumn[] keys = new WordColumn[batches.schema.width()];
      Arrays.setAll(keys, table::keys);
      assertThat(batches.rowsOf(new ColumnBatch(table.size(), keys)))
          .isEqualTo(List.copyOf(model.keySet()));
    }

    void clear() {
      table.clear();
      model.clear();
    }
  }
}
