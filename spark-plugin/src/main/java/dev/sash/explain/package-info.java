/**
 * What Sash tells users of itself: who runs each window and why, its version, and a Spark that it
 * does not suit.
 */
@NullMarked
package dev.sash.explain;

import org.jspecify.annotations.NullMarked;
