package dev.sash.operator;

/**
 * An operator whose every partition is a {@link BatchedRows}. Spark's stages and shuffle readers
 * hand that on untouched, so {@link BatchSource#of} above them gets the batches and makes no row.
 */
public interface GivesBatches {}
