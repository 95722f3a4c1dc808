/**
 * The two statements, and the places where they keep a function. The parser and the catalog make a
 * name in a query resolve to a {@code WindowCall}.
 */
@NullMarked
package dev.sash.custom.ddl;

import org.jspecify.annotations.NullMarked;
