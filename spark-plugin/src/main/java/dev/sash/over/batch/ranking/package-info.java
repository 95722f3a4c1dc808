/** Functions of a row's place in its partition or frame: ranks, tiles and offsets. */
@NullMarked
package dev.sash.over.batch.ranking;

import org.jspecify.annotations.NullMarked;
