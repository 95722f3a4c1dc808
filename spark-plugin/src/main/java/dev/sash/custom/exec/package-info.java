/**
 * Runs a {@code Program}: {@code SashWindowFunctionExec} in a batch, and {@code StreamProcessor} in
 * a stream.
 */
@NullMarked
package dev.sash.custom.exec;

import org.jspecify.annotations.NullMarked;
