/**
 * Keyed state and timers as Sash's stateful operators see them. {@code StatefulOperators} puts them
 * on Spark's {@code transformWithState}, whose classes Spark 3.5 lacks.
 */
@NullMarked
package dev.sash.catalyst.state;

import org.jspecify.annotations.NullMarked;
