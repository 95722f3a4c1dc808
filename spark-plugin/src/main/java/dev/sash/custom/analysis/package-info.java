/**
 * From a call in GROUP BY to an operator. {@code BindWindowCalls} checks the call and gives the
 * query its columns, and {@code RewriteWindowCalls} turns the aggregation into a {@code Program}.
 */
@NullMarked
package dev.sash.custom.analysis;

import org.jspecify.annotations.NullMarked;
