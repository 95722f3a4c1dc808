/** What the algorithms for frames are built from. */
@NullMarked
package dev.sash.over.batch.function;

import org.jspecify.annotations.NullMarked;
