package dev.sash.over.spread;

import dev.sash.column.BatchSource;
import dev.sash.column.ColumnBatch;
import dev.sash.column.WordColumn;
import java.io.Serializable;
import java.util.List;

/**
 * Where the rows are divided into segments. Each of these keys has one or more, and with a
 * PARTITION BY, all the keys before, between and after them have one each.
 */
record Cuts(List<KeyCuts> keys, int segments) implements Serializable {
  public static Cuts none() {
    return new Cuts(List.of(), 1);
  }

  /** Adds a column with each row's segment. The rows come from {@link RowForm#number}. */
  BatchSource route(BatchSource rows, RowForm form) {
    if (segments == 1) {
      return rows.map(batch -> batch.plus(new WordColumn(new long[batch.size()], null)));
    }
    KeyBatches sortKeys = new KeyBatches(form.cutOrder(), form.columns());
    int keyFields = form.keys().size();
    SortedKeys known =
        new SortedKeys(keys.stream().map(KeyCuts::row).toList(), sortKeys, 0, keyFields);
    SortedKeys[] cuts =
        keys.stream()
            .map(key -> new SortedKeys(key.cuts(), sortKeys, keyFields, form.cutOrder().size()))
            .toArray(SortedKeys[]::new);
    int[] firstSegments = keys.stream().mapToInt(KeyCuts::firstSegment).toArray();
    return rows.map(
        batch -> {
          ColumnBatch sought = sortKeys.of(batch);
          long[] found = new long[batch.size()];
          for (int row = 0; row < found.length; row++) {
            int key = keyFields == 0 ? 0 : known.search(sought, row);
            if (key >= 0) {
              int cut = cuts[key].search(sought, row);
              found[row] = firstSegments[key] + (cut >= 0 ? cut + 1L : ~cut);
            } else {
              found[row] = (~key < firstSegments.length ? firstSegments[~key] : segments) - 1L;
            }
          }
          return batch.plus(new WordColumn(found, null));
        });
  }
}
