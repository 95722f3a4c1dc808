package dev.sash.over.spread.carry;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * What the driver knows of one segment.
 *
 * @param groups of peers, if a call asked for them
 * @param fingerprint by which a later read knows that it has the same rows
 * @param stored the buffer of the aggregates, or null if it overflowed or is too large
 */
public record Summary(long rows, long groups, long fingerprint, @Nullable UnsafeRow stored)
    implements Serializable {}
