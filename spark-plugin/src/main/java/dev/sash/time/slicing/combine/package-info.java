/** The operator that merges sorted slices into windows. */
@NullMarked
package dev.sash.time.slicing.combine;

import org.jspecify.annotations.NullMarked;
