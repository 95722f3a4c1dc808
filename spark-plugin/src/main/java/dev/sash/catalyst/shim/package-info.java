/** What differs between the supported versions of Spark. */
@NullMarked
package dev.sash.catalyst.shim;

import org.jspecify.annotations.NullMarked;
