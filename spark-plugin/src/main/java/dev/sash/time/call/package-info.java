/**
 * From a call to the {@code window} column: its arguments become a grid in a {@link
 * dev.sash.time.call.TimeWindow}, and {@link dev.sash.time.call.ResolveTimeWindows} adds the
 * column.
 */
@NullMarked
package dev.sash.time.call;

import org.jspecify.annotations.NullMarked;
