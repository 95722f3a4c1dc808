/**
 * Aggregates of whole partitions, looked up instead of shuffled. Adaptive execution first runs a
 * stage that aggregates the few columns which they read. If that finds few keys, the query is
 * planned again with a table of totals in place of the window's shuffle and sort.
 */
@NullMarked
package dev.sash.over.totals;

import org.jspecify.annotations.NullMarked;
