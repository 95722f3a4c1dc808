/** Finds each row's frame, as a half-open range of the task's rows. It evaluates no function. */
@NullMarked
package dev.sash.over.frame;

import org.jspecify.annotations.NullMarked;
