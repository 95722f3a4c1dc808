/** Functions that Sash adds to Spark's registry, and the arguments of their calls. */
@NullMarked
package dev.sash.catalyst.call;

import org.jspecify.annotations.NullMarked;
