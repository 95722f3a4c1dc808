/**
 * Finds matches of a regular expression over rows, with no Spark types. A {@code RowPattern}
 * becomes an {@code Automaton}, which the {@code Matcher} follows depth first.
 */
@NullMarked
package dev.sash.pattern.match;

import org.jspecify.annotations.NullMarked;
