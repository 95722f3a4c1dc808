/**
 * What Spark's parser and analyser do not know of OVER: GROUPS and EXCLUDE, and functions that give
 * way to a user's own of the same name.
 */
@NullMarked
package dev.sash.over.syntax;

import org.jspecify.annotations.NullMarked;
