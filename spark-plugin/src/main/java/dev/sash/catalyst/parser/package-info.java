/** Changes to the trees that a parser returns. */
@NullMarked
package dev.sash.catalyst.parser;

import org.jspecify.annotations.NullMarked;
