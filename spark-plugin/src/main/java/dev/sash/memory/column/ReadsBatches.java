package dev.sash.memory.column;

/** Marks an operator that reads its child through {@link BatchSource#of}, and gains by batches. */
public interface ReadsBatches {}
