/**
 * What operators on sorted batches share: the contract by which batches pass, and the partitions
 * and arguments of their rows.
 */
@NullMarked
package dev.sash.operator;

import org.jspecify.annotations.NullMarked;
