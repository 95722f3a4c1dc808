/** Where Sash's rules run, how plans are walked, and what operators tell EXPLAIN. */
@NullMarked
package dev.sash.catalyst.plan;

import org.jspecify.annotations.NullMarked;
