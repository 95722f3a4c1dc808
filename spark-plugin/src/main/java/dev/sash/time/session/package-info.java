/**
 * A batch GROUP BY of {@code session_window}. Spark plans it, and the steps of that plan are then
 * replaced by ones that work on batches, wherever they give the same rows in the same order.
 */
@NullMarked
package dev.sash.time.session;

import org.jspecify.annotations.NullMarked;
