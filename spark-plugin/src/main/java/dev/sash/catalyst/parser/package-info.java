/** A place in the session's chain of parsers, and changes to the trees that they return. */
@NullMarked
package dev.sash.catalyst.parser;

import org.jspecify.annotations.NullMarked;
