/** Evaluates EWMA and INTERPOLATE on a table. */
@NullMarked
package dev.sash.over.batch.series;

import org.jspecify.annotations.NullMarked;
