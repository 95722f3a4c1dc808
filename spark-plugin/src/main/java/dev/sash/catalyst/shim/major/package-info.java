/**
 * What Spark 3.5 and Spark 4 cannot share at compile time. These classes are for Spark 4, and the
 * module {@code spark-3.5} has one of the same name and methods for each.
 */
@NullMarked
package dev.sash.catalyst.shim.major;

import org.jspecify.annotations.NullMarked;
