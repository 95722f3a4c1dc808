/** The rules that give a window to Sash, and the plan nodes that they make. */
@NullMarked
package dev.sash.over.plan;

import org.jspecify.annotations.NullMarked;
