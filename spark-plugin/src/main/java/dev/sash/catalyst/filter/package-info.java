/** What the condition of a filter says of ranks and keys. */
@NullMarked
package dev.sash.catalyst.filter;

import org.jspecify.annotations.NullMarked;
