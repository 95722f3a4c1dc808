/**
 * How many rows wait in a stream's state, and since when, for its progress reports. Nothing is
 * stored for it: a run counts once, and then follows the changes.
 */
@NullMarked
package dev.sash.stream.waiting;

import org.jspecify.annotations.NullMarked;
