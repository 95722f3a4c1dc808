/**
 * Reads a join's condition as keys and bounds on the right side's time, and tells what may fail.
 */
@NullMarked
package dev.sash.join.condition;

import org.jspecify.annotations.NullMarked;
