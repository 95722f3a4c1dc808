/**
 * OVER on a table. {@code WindowOperator} numbers the rows of a task and holds them in a {@code
 * BatchBuffer}. For each batch, a {@code Framing} finds every row's frame as a range of those
 * numbers, and the {@code FunctionFrame} that {@code Algorithm} picked evaluates functions over the
 * ranges. Ranges only move forward, across partitions too, so functions never see a partition
 * boundary.
 */
@NullMarked
package dev.sash.over.batch;

import org.jspecify.annotations.NullMarked;
