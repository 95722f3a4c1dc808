/**
 * A user's class as SQL sees it: loaded, checked, and with its Java values turned into Catalyst's.
 */
@NullMarked
package dev.sash.custom.codec;

import org.jspecify.annotations.NullMarked;
