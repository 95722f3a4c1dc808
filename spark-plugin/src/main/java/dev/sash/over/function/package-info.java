/** Evaluates functions over frames. Each algorithm has a file, and {@code Algorithm} picks one. */
@NullMarked
package dev.sash.over.function;

import org.jspecify.annotations.NullMarked;
