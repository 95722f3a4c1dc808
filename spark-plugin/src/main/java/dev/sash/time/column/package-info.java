/**
 * The expressions that compute a window column from a time, on one grid or on that of each row's
 * zone.
 */
@NullMarked
package dev.sash.time.column;

import org.jspecify.annotations.NullMarked;
