package dev.sash.stream;

import dev.sash.catalyst.node.JavaExpression;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Packs a value of any type into the bytes of an unsafe row with one field, or unpacks it. */
public final class Packing extends JavaExpression implements CodegenFallback {

  private final Expression child;
  private final DataType valueType;
  private final boolean packs;
  private transient @Nullable Function1<InternalRow, InternalRow> projection;

  public Packing(Expression child, DataType valueType, boolean packs) {
    super(child, valueType, packs);
    this.child = child;
    this.valueType = valueType;
    this.packs = packs;
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    Object value = child.eval(input);
    if (value == null) {
      return null;
    }
    if (projection == null) {
      DataType[] types = {valueType};
      projection = packs ? UnsafeProjection.create(types) : SafeProjection.create(types);
    }
    if (packs) {
      return ((UnsafeRow) projection.apply(StoredRows.row(value))).copy().getBytes();
    }
    byte[] bytes = (byte[]) value;
    UnsafeRow packed = new UnsafeRow(1);
    packed.pointTo(bytes, bytes.length);
    return projection.apply(packed).get(0, valueType);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public DataType dataType() {
    return packs ? DataTypes.BinaryType : valueType;
  }

  @Override
  public boolean nullable() {
    return true;
  }
}
