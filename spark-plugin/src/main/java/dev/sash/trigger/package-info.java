/** The exception of a window function, under the name by which users' code catches it. */
@NullMarked
package dev.sash.trigger;

import org.jspecify.annotations.NullMarked;
