package dev.sash.sort;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of a sorted run, in a small array of their own.
 *
 * <p>Readers see only these copies and never point into a page, so pages can be spilled at any
 * time.
 */
final class Block {
  private static final int USUAL_BYTES = 16 * 1024;

  private byte[] bytes = new byte[USUAL_BYTES];
  private int size;

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  /** Appends a record if it fits. An empty block takes any record. */
  boolean offer(@Nullable Object base, long record) {
    int recordBytes = SortRecords.sizeAt(base, record);
    if (recordBytes > bytes.length - size) {
      if (size > 0) {
        return false;
      }
      bytes = new byte[recordBytes];
    }
    // For the few words of a usual record, a loop is quicker than a call of copyMemory.
    byte[] target = bytes;
    long start = (long) Platform.BYTE_ARRAY_OFFSET + size;
    for (int i = 0; i < recordBytes; i += Long.BYTES) {
      Platform.putLong(target, start + i, Platform.getLong(base, record + i));
    }
    size += recordBytes;
    return true;
  }

  void writeTo(DataOutputStream output) throws IOException {
    output.writeInt(size);
    output.write(bytes, 0, size);
  }

  void readFrom(DataInputStream input) throws IOException {
    size = input.readInt();
    if (size > bytes.length) {
      bytes = new byte[size];
    }
    input.readFully(bytes, 0, size);
  }
}
