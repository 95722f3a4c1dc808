/**
 * Moves rows to Sash's operators by column, through Spark's own shuffle. Spark pays for each row
 * that it shuffles, so a record here is a block of thousands. Transport, retries, encryption and
 * adaptive execution stay Spark's.
 */
@NullMarked
package dev.sash.operator.exchange;

import org.jspecify.annotations.NullMarked;
