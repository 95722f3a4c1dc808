/**
 * Who can tell how a window's rows are partitioned and ordered. Spreading, totals, top-N and the
 * reordering of windows all change that layout, and all ask here first. Each list in this package
 * names what cannot tell, so whatever is unknown keeps Spark's layout.
 */
@NullMarked
package dev.sash.over.layout;

import org.jspecify.annotations.NullMarked;
