/** The resolved operator of MATCH_RECOGNIZE, its pruning, and how it runs on a table. */
@NullMarked
package dev.sash.pattern.plan;

import org.jspecify.annotations.NullMarked;
