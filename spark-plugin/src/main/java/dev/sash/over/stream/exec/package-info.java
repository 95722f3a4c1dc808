/** Runs one window on a stream: orders a key's rows, finds their frames and emits them. */
@NullMarked
package dev.sash.over.stream.exec;

import org.jspecify.annotations.NullMarked;
