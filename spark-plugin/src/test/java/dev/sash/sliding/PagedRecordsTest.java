package dev.sash.sliding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagedRecordsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 1000, 5000})
  void keepsRecordsOfAnyWidth(int width) {
    StrictPages pages = new StrictPages();
    PagedRecords records = new PagedRecords(pages, width);
    int count = 20 * Pages.WORDS / width;
    PagedRecords.Cursor writer = records.cursor(true);
    for (int index = 0; index < count; index++) {
      int offset = writer.seek(index);
      Arrays.fill(writer.words(), offset, offset + width, index);
    }
    assertThat(pages.live).as("pages are at least half full").isBetween(16, 40);
    assertThat(pages.pinned).isOne();

    PagedRecords.Cursor reader = records.cursor(false);
    for (int index = 0; index < count; index++) {
      records.releaseBefore(index);
      assertThat(reader.get(index, 0)).isEqualTo(index);
      assertThat(reader.get(index, width - 1)).isEqualTo(index);
    }
    assertThat(pages.live).isOne();
  }

  @Test
  void aQueueKeepsNumbersAndLetsGoOfWhatLeft() {
    NumberedQueue<String> queue = new NumberedQueue<>();
    List.of("a", "b", "c", "d", "e").forEach(queue::add);
    assertThat(queue.removeLast()).isEqualTo("e");
    assertThat(queue.removeFirst()).isEqualTo("a");
    assertThat(queue.removeFirst()).isEqualTo("b");
    assertThat(queue.first()).isEqualTo(2);
    assertThat(queue.end()).isEqualTo(4);
    assertThat(queue.get(3)).isEqualTo("d");
    assertThatThrownBy(() -> queue.get(1)).isInstanceOf(IndexOutOfBoundsException.class);
  }
}
