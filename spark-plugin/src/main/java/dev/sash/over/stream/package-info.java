/**
 * OVER on a stream: hides a window from Spark's refusal, and at the stream's start replaces it by
 * stateful operators, or refuses it with the cure. A function's state depends on a key's rows
 * alone, never on how they were split into micro-batches, so neither do the results' last bits.
 */
@NullMarked
package dev.sash.over.stream;

import org.jspecify.annotations.NullMarked;
