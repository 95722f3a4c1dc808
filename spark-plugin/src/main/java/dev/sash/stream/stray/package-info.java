/**
 * Survives a row from the far future. Such a row moves the watermark there, which makes every timer
 * due and every later row late. The micro-batch fails before it commits, and a restart takes its
 * watermark back.
 */
@NullMarked
package dev.sash.stream.stray;

import org.jspecify.annotations.NullMarked;
