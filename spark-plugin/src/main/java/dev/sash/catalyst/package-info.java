/**
 * Spark as seen from Java: bases for tree nodes, Scala conversions, and the differences between
 * Spark versions. Nothing here knows about windows.
 */
@NullMarked
package dev.sash.catalyst;

import org.jspecify.annotations.NullMarked;
