package dev.sash.over.spread;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * What the driver knows of one segment.
 *
 * @param groups of peers, if a call asked for them
 * @param loose whether it has ties with no fixed order, and another range could see that
 * @param fingerprint by which a later read knows that it has the same rows
 * @param stored the buffer of the aggregates, or null if it overflowed or is too large
 */
record Summary(long rows, long groups, boolean loose, long fingerprint, @Nullable UnsafeRow stored)
    implements Serializable {}
