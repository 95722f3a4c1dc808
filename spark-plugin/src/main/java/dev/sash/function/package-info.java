/**
 * What Sash knows about each function. {@code Traits} is the one table, and every operator that
 * treats functions differently reads it.
 */
@NullMarked
package dev.sash.function;

import org.jspecify.annotations.NullMarked;
