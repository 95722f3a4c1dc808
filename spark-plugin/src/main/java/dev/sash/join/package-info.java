/**
 * Joins by time, and the rules that find them. A join becomes a union of its two sides, windows
 * over that, and a filter that keeps the left rows, so it sorts, spills, spreads and streams as
 * OVER does.
 */
@NullMarked
package dev.sash.join;

import org.jspecify.annotations.NullMarked;
