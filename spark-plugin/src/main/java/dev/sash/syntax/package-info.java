/** Sash's one parser, into which each feature plugs its {@code Syntax}. */
@NullMarked
package dev.sash.syntax;

import org.jspecify.annotations.NullMarked;
