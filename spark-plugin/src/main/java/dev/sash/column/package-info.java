/**
 * Rows by column, as the exchange, the sort, the frames and the top-N pass them on.
 *
 * <p>Every value is one long, so a kernel needs one loop for all types. A batch is bounded in rows
 * and in bytes, and never changes: whoever gets one may keep it, and point into it.
 */
@NullMarked
package dev.sash.column;

import org.jspecify.annotations.NullMarked;
