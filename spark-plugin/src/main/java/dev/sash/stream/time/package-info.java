/**
 * The event time by which a stream's rows are ordered, traced through the projections that rename
 * it.
 */
@NullMarked
package dev.sash.stream.time;

import org.jspecify.annotations.NullMarked;
