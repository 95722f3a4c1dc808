/**
 * The OVER operator. {@code WindowStrategy} plans it. At run time {@code WindowOperator} numbers
 * the rows of a task and holds them in a {@code BatchBuffer}; for each batch, a {@code Framing}
 * finds every row's frame as a range of those numbers, and a {@code FunctionFrame} evaluates
 * functions over the ranges. Ranges only move forward, across partitions too, so functions never
 * see a partition boundary.
 */
@NullMarked
package dev.sash.over;

import org.jspecify.annotations.NullMarked;
