package dev.sash.catalyst.shim.major;

import org.apache.spark.sql.ExtendedExplainGenerator;

/** Adds a part to EXPLAIN. */
public interface ExplainProvider extends ExtendedExplainGenerator {}
