package dev.sash.custom.analysis;

import dev.sash.catalyst.error.Condition;
import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.node.JavaExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** An item of GROUP BY that stands for a user-defined window while its query is analysed. */
abstract class GroupingMarker extends JavaExpression {

  GroupingMarker(Object... elements) {
    super(elements);
  }

  @Override
  public final DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public final boolean nullable() {
    return false;
  }

  @Override
  public final Object eval(InternalRow row) {
    throw misplaced();
  }

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    throw misplaced();
  }

  final RuntimeException misplaced() {
    return Errors.analysis(
        Condition.INVALID_QUERY,
        "Window function `%1$s` must be a whole item of a plain GROUP BY, as in GROUP BY key, %1$s(...)."
            .formatted(prettyName()),
        origin());
  }
}
