/**
 * One key's state in Spark's store, as cells that are read and written with the key. What grows
 * with a frame lies in pages, of which a micro-batch touches only a few.
 */
@NullMarked
package dev.sash.stream.paged;

import org.jspecify.annotations.NullMarked;
