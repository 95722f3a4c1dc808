/**
 * What Sash's stateful operators share: the plan on {@code transformWithState}, rows held for the
 * watermark, versioned state variables, and the manifest that refuses a changed query.
 */
@NullMarked
package dev.sash.stream;

import org.jspecify.annotations.NullMarked;
