/** Chooses among the operators for a window. No other package of OVER imports it. */
@NullMarked
package dev.sash.over.strategy;

import org.jspecify.annotations.NullMarked;
