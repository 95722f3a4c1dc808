/**
 * OVER on a stream: hides a window from Spark's refusal, and at the stream's start replaces it by
 * stateful operators, or refuses it with the cure.
 */
@NullMarked
package dev.sash.over.stream;

import org.jspecify.annotations.NullMarked;
