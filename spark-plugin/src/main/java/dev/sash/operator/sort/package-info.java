/**
 * The sort under Sash's OVER operator.
 *
 * <p>Spark's sort keeps a prefix of the first key only, so inside a window partition every
 * comparison reads two whole rows. This one takes the keys one after another, turns each into
 * integers and orders those with radix passes. It is stable, accounted, and spills.
 */
@NullMarked
package dev.sash.operator.sort;

import org.jspecify.annotations.NullMarked;
