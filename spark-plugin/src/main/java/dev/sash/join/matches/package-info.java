/**
 * Gives each left row of a join the aggregates of its matches, or its nearest match, by windows
 * over both sides.
 */
@NullMarked
package dev.sash.join.matches;

import org.jspecify.annotations.NullMarked;
