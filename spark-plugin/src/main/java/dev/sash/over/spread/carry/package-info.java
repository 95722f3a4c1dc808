/**
 * What a task must know of the rows that other tasks have. {@code SpreadCalls} asks each call for
 * that, and the segments' {@code Summaries} answer.
 */
@NullMarked
package dev.sash.over.spread.carry;

import org.jspecify.annotations.NullMarked;
