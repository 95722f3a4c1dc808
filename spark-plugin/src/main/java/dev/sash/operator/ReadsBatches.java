package dev.sash.operator;

/** An operator that reads its child through {@link BatchSource#of} too, and gains by batches. */
public interface ReadsBatches extends GivesBatches {}
