/** Unit tests for user-defined windows. They need Sash's jar, and no Spark. */
@NullMarked
package dev.sash.api.testing;

import org.jspecify.annotations.NullMarked;
