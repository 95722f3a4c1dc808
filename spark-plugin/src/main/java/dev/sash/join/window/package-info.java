/** Window joins: aggregates of each left row's matches, under a GROUP BY or in a subquery. */
@NullMarked
package dev.sash.join.window;

import org.jspecify.annotations.NullMarked;
