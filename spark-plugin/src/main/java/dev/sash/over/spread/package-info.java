/**
 * One window on many tasks. {@code PlanSpread} and {@code SpreadHotKeys} decide on it, and {@code
 * Spreading} takes these steps:
 *
 * <ol>
 *   <li>A sample gives the cuts, and one shuffle puts the rows into the segments between them.
 *   <li>A job makes a small summary of each segment.
 *   <li>From those, the driver gives each task a range of segments of its own, the neighbouring
 *       segments that its frames reach (the halo), and what the rest add up to (the carry).
 *   <li>Each task runs the ordinary operator, on calls that were rewritten to start from its carry.
 * </ol>
 *
 * <p>A {@code Stack} of windows in one order shares the first step and the sort. {@code DividedKey}
 * repeats the second and third for each window that reads an earlier one.
 */
@NullMarked
package dev.sash.over.spread;

import org.jspecify.annotations.NullMarked;
