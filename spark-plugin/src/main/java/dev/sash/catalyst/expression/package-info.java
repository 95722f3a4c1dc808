/** Short ways to build, bind and evaluate Catalyst's expressions. */
@NullMarked
package dev.sash.catalyst.expression;

import org.jspecify.annotations.NullMarked;
