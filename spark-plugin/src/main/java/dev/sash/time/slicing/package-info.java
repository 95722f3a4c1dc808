/**
 * Rewrites an aggregation of overlapping windows so that each row is aggregated once, into its
 * slice of time. {@link dev.sash.time.slicing.Slicing} holds the conditions.
 */
@NullMarked
package dev.sash.time.slicing;

import org.jspecify.annotations.NullMarked;
