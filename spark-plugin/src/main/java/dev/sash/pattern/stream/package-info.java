/**
 * MATCH_RECOGNIZE on a stream. A key stores only its rows from the first undecided match on, and
 * searches them again when more have come, so its format owes nothing to the matcher's insides.
 */
@NullMarked
package dev.sash.pattern.stream;

import org.jspecify.annotations.NullMarked;
