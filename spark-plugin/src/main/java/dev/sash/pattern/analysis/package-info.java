/**
 * Spark resolves the expressions of an {@code UnresolvedPattern} as it does any operator's. They
 * are then checked, and taken apart into terms and the expressions over those.
 */
@NullMarked
package dev.sash.pattern.analysis;

import org.jspecify.annotations.NullMarked;
