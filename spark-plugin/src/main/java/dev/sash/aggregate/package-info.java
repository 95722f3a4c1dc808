/**
 * What every operator needs to run Spark's aggregate functions: {@link
 * dev.sash.aggregate.AggregateDriver} drives functions of any kind, and {@link
 * dev.sash.aggregate.DistinctSet} tells the values that DISTINCT has seen from new ones.
 */
@NullMarked
package dev.sash.aggregate;

import org.jspecify.annotations.NullMarked;
