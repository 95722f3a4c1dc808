/**
 * The best rows of each key, for a rank under a filter that bounds it. A hash table finds them on
 * both sides of the shuffle, so that the other rows are neither moved nor sorted.
 */
@NullMarked
package dev.sash.over.top;

import org.jspecify.annotations.NullMarked;
