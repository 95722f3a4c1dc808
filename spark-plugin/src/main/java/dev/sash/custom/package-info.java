/**
 * CREATE WINDOW FUNCTION, from the statement to the operator. Each package uses only those after
 * it: {@code ddl}, {@code analysis}, {@code exec} and {@code codec}.
 */
@NullMarked
package dev.sash.custom;

import org.jspecify.annotations.NullMarked;
