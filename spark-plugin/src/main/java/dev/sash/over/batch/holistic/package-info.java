/**
 * Aggregates whose state grows with the frame or cannot be undone: percentiles, sets, lists, modes
 * and sketches.
 */
@NullMarked
package dev.sash.over.batch.holistic;

import org.jspecify.annotations.NullMarked;
