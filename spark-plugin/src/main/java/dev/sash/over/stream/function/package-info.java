/**
 * Window functions that resume from stored state. That state depends on a key's rows alone, never
 * on how they were split into micro-batches, so neither do the results' last bits.
 */
@NullMarked
package dev.sash.over.stream.function;

import org.jspecify.annotations.NullMarked;
