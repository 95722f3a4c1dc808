package dev.sash.catalyst.state;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;

/**
 * How a row goes to the state store and back.
 *
 * @param writer makes the stored struct from the row, which is its input's one field
 * @param reader makes the row from the stored fields
 */
public record RowEncoding(StructType stored, Expression writer, Expression reader) {}
