/**
 * Runs a MATCH_RECOGNIZE over a partition's sorted rows, for a table and a stream alike. Conditions
 * and measures are Spark's expressions over {@code Term}s, whose values a {@code Search} reads from
 * the rows and the match when an expression asks for them.
 */
@NullMarked
package dev.sash.pattern.engine;

import org.jspecify.annotations.NullMarked;
