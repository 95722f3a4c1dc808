/**
 * Reads MATCH_RECOGNIZE. Its own words are read here, and its expressions by Spark's parser, which
 * is shown {@code (FROM relation SELECT marker(expressions))} in the relation's place.
 */
@NullMarked
package dev.sash.pattern.syntax;

import org.jspecify.annotations.NullMarked;
