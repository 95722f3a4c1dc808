/**
 * What every operator needs to run Spark's aggregate functions: {@link
 * dev.sash.function.aggregate.AggregateDriver} drives functions of any kind, and {@link
 * dev.sash.function.aggregate.DistinctSet} tells the values that DISTINCT has seen from new ones.
 */
@NullMarked
package dev.sash.function.aggregate;

import org.jspecify.annotations.NullMarked;
