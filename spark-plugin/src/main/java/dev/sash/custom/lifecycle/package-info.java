/**
 * The rules by which a key's windows open, fire and close, with no Spark types. Batch queries,
 * streams and the tester all run this code. It is not public API, and may change in any release.
 */
@NullMarked
package dev.sash.custom.lifecycle;

import org.jspecify.annotations.NullMarked;
