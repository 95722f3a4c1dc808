/** Finds each row's frame, as a half-open range of the task's rows. It evaluates no function. */
@NullMarked
package dev.sash.over.framing;

import org.jspecify.annotations.NullMarked;
