/**
 * What Sash's stateful operators share: the plan on {@code transformWithState}, the loop over a
 * key's rows, and versioned state variables.
 */
@NullMarked
package dev.sash.stream;

import org.jspecify.annotations.NullMarked;
