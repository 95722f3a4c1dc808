/**
 * As-of joins: ASOF JOIN in SQL, {@code asof_join}, Spark's own node, and the first row of a ranked
 * join.
 */
@NullMarked
package dev.sash.join.asof;

import org.jspecify.annotations.NullMarked;
