/** What differs between the supported versions of Spark, and all reflection on Spark. */
@NullMarked
package dev.sash.catalyst.shim;

import org.jspecify.annotations.NullMarked;
