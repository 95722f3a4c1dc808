/** A call of a window function with its frame, and the wrappers that carry it through Spark. */
@NullMarked
package dev.sash.over.call;

import org.jspecify.annotations.NullMarked;
