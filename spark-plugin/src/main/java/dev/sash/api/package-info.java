/**
 * {@link dev.sash.api.Sash} has functions that return Spark's columns. The rest is what a
 * user-defined window implements, and uses no Spark type: start at {@link
 * dev.sash.api.WindowFunction}.
 *
 * <p>With {@code dev.sash.api.testing}, this is Sash's only public Java API. Users implement {@code
 * WindowFunction} alone: the other interfaces may gain methods.
 */
@NullMarked
package dev.sash.api;

import org.jspecify.annotations.NullMarked;
