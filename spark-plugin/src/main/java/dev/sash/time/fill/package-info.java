/**
 * Gap fill. The aggregation stays what it was, and an operator above it adds the empty windows of
 * each key as they are read. {@link dev.sash.time.fill.EmptyWindows} holds the rules, for a batch
 * and a stream alike.
 */
@NullMarked
package dev.sash.time.fill;

import org.jspecify.annotations.NullMarked;
