/**
 * {@code window} and {@code cumulate_window}. {@code call} turns a call into a plan that copies
 * each row into its windows, which is right wherever the call stands. Where an aggregation reads
 * that plan, {@code slicing} replaces the copies.
 */
@NullMarked
package dev.sash.time;

import org.jspecify.annotations.NullMarked;
