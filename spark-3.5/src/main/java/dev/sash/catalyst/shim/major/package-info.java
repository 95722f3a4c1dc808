/** For Spark 3.5: the twins of the classes in {@code spark-plugin}, which document the methods. */
@NullMarked
package dev.sash.catalyst.shim.major;

import org.jspecify.annotations.NullMarked;
