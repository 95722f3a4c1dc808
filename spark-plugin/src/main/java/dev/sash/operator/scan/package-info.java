/** Keeps rows from being made between a vectorised scan and Sash's operators. */
@NullMarked
package dev.sash.operator.scan;

import org.jspecify.annotations.NullMarked;
