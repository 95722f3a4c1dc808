/** Every setting, and the warning for a misspelt one. */
@NullMarked
package dev.sash.settings;

import org.jspecify.annotations.NullMarked;
