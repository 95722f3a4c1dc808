/** The errors that a user can cause, in the form of Spark's own. */
@NullMarked
package dev.sash.catalyst.error;

import org.jspecify.annotations.NullMarked;
