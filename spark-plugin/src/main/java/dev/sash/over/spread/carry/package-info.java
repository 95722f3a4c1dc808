/**
 * What a task must know of the rows that other tasks have. {@code Needs} asks each call for that,
 * and a {@code Strip} of the segments' summaries answers.
 */
@NullMarked
package dev.sash.over.spread.carry;

import org.jspecify.annotations.NullMarked;
