package dev.sash.sliding;

/** Pages that stay on the heap, for an operator that has no memory manager to spill for. */
public final class HeapPages implements Pages {
  @Override
  public Page allocate(int words) {
    long[] contents = new long[words];
    return new Page() {
      @Override
      public long[] pin(boolean toWrite) {
        return contents;
      }

      @Override
      public void unpin() {}

      @Override
      public void free() {}
    };
  }
}
