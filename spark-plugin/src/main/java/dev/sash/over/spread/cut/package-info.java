/**
 * Puts a window's rows in a total order, cuts that into segments, and shuffles the rows to them.
 */
@NullMarked
package dev.sash.over.spread.cut;

import org.jspecify.annotations.NullMarked;
