/**
 * Moves rows to Sash's operators by column: from a vectorised scan, and through Spark's own
 * shuffle. Spark pays for each row that it shuffles, so a record here is a block of thousands.
 * Transport, retries, encryption and adaptive execution stay Spark's.
 */
@NullMarked
package dev.sash.exchange;

import org.jspecify.annotations.NullMarked;
