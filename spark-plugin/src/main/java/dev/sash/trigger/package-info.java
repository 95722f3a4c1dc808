/**
 * The life of a user-defined window: the rules by which a key's windows open, fire and close. Batch
 * queries, streams and the tester all run this code. Only the exception is public API.
 */
@NullMarked
package dev.sash.trigger;

import org.jspecify.annotations.NullMarked;
