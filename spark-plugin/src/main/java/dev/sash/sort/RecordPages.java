package dev.sash.sort;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.LongArray;
import org.jspecify.annotations.Nullable;

/**
 * SortRecords in pages of task memory. An address is a page number and a count of words. It is kept
 * short, so that most of a long is left for a key. Among records with the same first key, it grows
 * with every record.
 */
final class RecordPages {
  /** Few enough to stay in the first-level cache until they are used. */
  static final int PREFETCH_RECORDS = 128;

  private static final int OFFSET_BITS = 20;
  private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;
  private static final int FIRST_PAGE_WORDS = 1 << 13;

  /** A task has 8,192 pages for all of its operators. */
  private static final int MAX_PAGES = 2048;

  /** Room for an array's header, or a page would spill over into one more G1 region. */
  private static final int ARRAY_HEADER_WORDS = 4;

  /** The end of a string is read as a whole word, which may reach past its record. */
  private static final int PADDING_WORDS = 1;

  /** Less than this stays in the cache, and is not worth the room that lanes leave empty. */
  private static final int WORDS_BEFORE_LANES = 1 << 19;

  private final MemoryConsumer memory;
  private final long maxPageWords;
  private final List<LongArray> pages = new ArrayList<>();
  private final Lanes lanes = new Lanes();

  // Each page's base and offset again, one load closer to the loops that need them.
  private @Nullable Object[] bases = new Object[0];
  private long[] offsets = new long[0];

  private int usedWords;
  private int freeWords;
  private long storedWords;
  private int largestRecordWords;
  private int smallestRecordBytes = Integer.MAX_VALUE;

  @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the reads.
  private int prefetched;

  RecordPages(MemoryConsumer memory, long pageBytes) {
    this.memory = memory;
    this.maxPageWords = Math.min(pageBytes / Long.BYTES, 1 << OFFSET_BITS);
  }

  boolean isAtPageLimit() {
    return pages.size() == MAX_PAGES;
  }

  boolean hasRoomFor(int recordBytes) {
    return wordsToReserve(recordBytes) <= freeWords;
  }

  /** Pages double in size, so that a small task takes little. A huge record gets its own. */
  void addPage(int recordBytes) {
    long doubled = (long) FIRST_PAGE_WORDS << Math.min(pages.size(), OFFSET_BITS);
    long usual = Math.min(doubled, maxPageWords) - ARRAY_HEADER_WORDS;
    LongArray page =
        memory.allocateArray(Math.max(usual, wordsToReserve(recordBytes) + PADDING_WORDS));
    pages.add(page);
    bases = pages.stream().map(LongArray::getBaseObject).toArray();
    offsets = pages.stream().mapToLong(LongArray::getBaseOffset).toArray();
    usedWords = 0;
    freeWords = (int) page.size() - PADDING_WORDS;
  }

  /** Stores a record for which there is room, and returns its address. */
  long append(UnsafeRow row, @Nullable UnsafeRow computedKeys, int recordBytes, long firstWord) {
    int words = recordBytes / Long.BYTES;
    long address = usesLanes(words) ? takeInLane(Lanes.of(firstWord), words) : take(words);
    SortRecords.write(base(address), offset(address), row, computedKeys);
    storedWords += words;
    largestRecordWords = Math.max(largestRecordWords, words);
    smallestRecordBytes = Math.min(smallestRecordBytes, recordBytes);
    return address;
  }

  /** How many bits the addresses given out so far need. */
  int addressBits() {
    return OFFSET_BITS + Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(pages.size() - 1, 0));
  }

  @Nullable Object base(long address) {
    return bases[page(address)];
  }

  long offset(long address) {
    return offsets[page(address)] + (address & OFFSET_MASK) * Long.BYTES;
  }

  /**
   * Reads both ends of the records whose addresses are the low bits of these entries. The loop is
   * so short that the processor has many of the reads under way at once.
   */
  void prefetch(LongArray entries, int from, int to) {
    long addressMask = (1L << addressBits()) - 1;
    int lastByte = smallestRecordBytes - 1;
    @Nullable Object[] pageBases = bases;
    long[] pageOffsets = offsets;
    int sum = 0;
    for (int i = from; i < to; i++) {
      long address = entries.get(i) & addressMask;
      Object base = pageBases[page(address)];
      long record = pageOffsets[page(address)] + (address & OFFSET_MASK) * Long.BYTES;
      sum += Platform.getByte(base, record) + Platform.getByte(base, record + lastByte);
    }
    prefetched = sum;
  }

  void free() {
    pages.forEach(memory::freeArray);
    pages.clear();
    bases = new Object[0];
    lanes.clear();
    freeWords = 0;
    storedWords = 0;
    largestRecordWords = 0;
  }

  /** One large record ends the lanes, or a later record of its key could get a lower address. */
  private boolean usesLanes(int words) {
    return storedWords >= WORDS_BEFORE_LANES
        && Math.max(words, largestRecordWords) <= Lanes.MAX_RECORD_WORDS;
  }

  private int wordsToReserve(int recordBytes) {
    int words = recordBytes / Long.BYTES;
    return usesLanes(words) ? Lanes.CHUNK_WORDS : words;
  }

  private long takeInLane(int lane, int words) {
    if (!lanes.hasRoom(lane, words)) {
      lanes.startChunk(lane, take(Lanes.CHUNK_WORDS));
    }
    return lanes.take(lane, words);
  }

  private long take(int words) {
    long address = ((long) (pages.size() - 1) << OFFSET_BITS) | usedWords;
    usedWords += words;
    freeWords -= words;
    return address;
  }

  private static int page(long address) {
    return (int) (address >>> OFFSET_BITS);
  }
}
