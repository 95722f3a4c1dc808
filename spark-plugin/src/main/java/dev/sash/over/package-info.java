/**
 * OVER. {@code strategy} plans it, {@code batch} runs it on a table, and {@code stream} on a
 * stream.
 */
@NullMarked
package dev.sash.over;

import org.jspecify.annotations.NullMarked;
