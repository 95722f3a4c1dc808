/**
 * User-defined windows written against {@code dev.sash.api} alone. They ship in the jar, so SQL can
 * name them as they are.
 */
@NullMarked
package dev.sash.examples;

import org.jspecify.annotations.NullMarked;
