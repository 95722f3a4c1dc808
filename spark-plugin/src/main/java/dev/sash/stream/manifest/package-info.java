/**
 * The file in a checkpoint that records what gives Sash's state its meaning, and refuses a changed
 * query.
 */
@NullMarked
package dev.sash.stream.manifest;

import org.jspecify.annotations.NullMarked;
