/** Where operators keep rows and state: in pages that are accounted to the task, and that spill. */
@NullMarked
package dev.sash.memory;

import org.jspecify.annotations.NullMarked;
