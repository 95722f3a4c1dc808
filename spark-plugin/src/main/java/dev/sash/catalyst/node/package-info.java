/** Bases that let Java write Catalyst's tree nodes, with what Scala derives for a case class. */
@NullMarked
package dev.sash.catalyst.node;

import org.jspecify.annotations.NullMarked;
