package dev.sash.time.slicing;

import dev.sash.catalyst.Scala;
import dev.sash.grid.Grid;
import dev.sash.time.column.GridExpression;
import dev.sash.time.column.Grids;
import dev.sash.time.column.WindowRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/**
 * Whether any window of a slice passes a filter. Spark drops a row whose copies all fail, and then
 * evaluates nothing more on it, so slicing must too.
 */
public final class InWantedWindow extends GridExpression {
  private static final int REMEMBERED = 4096;

  private record Verdict(Grid grid, long slice, boolean wanted) {}

  private final Expression condition;
  private final boolean readsKeys;
  private transient @Nullable Search search;

  /**
   * Tests the slice of each row.
   *
   * @param operands a struct of the slice, and of what else the condition reads
   * @param condition bound to the window, followed by the operands
   */
  public InWantedWindow(Expression operands, Grids grids, Expression condition, boolean readsKeys) {
    super(operands, grids, condition, readsKeys);
    this.condition = condition;
    this.readsKeys = readsKeys;
  }

  static Expression of(Attribute slice, Grids grids, Attribute window, Expression condition) {
    List<Expression> operands = new ArrayList<>(List.of(slice));
    Expression bound =
        condition.transformDown(
            Scala.rule(
                part -> {
                  if (part.semanticEquals(window)) {
                    return new BoundReference(0, part.dataType(), true);
                  }
                  if (!(part instanceof Attribute || part instanceof PlanExpression)) {
                    return part;
                  }
                  operands.add(part);
                  return new BoundReference(operands.size(), part.dataType(), true);
                }));
    boolean readsKeys = condition.references().size() > 1;
    return new InWantedWindow(CreateStruct.apply(Scala.seq(operands)), grids, bound, readsKeys);
  }

  public boolean of(InternalRow operands, Grid grid) {
    if (search == null) {
      search = new Search();
    }
    return !operands.isNullAt(0) && search.wanted(operands, grid);
  }

  @Override
  protected Object evaluate(Object operands, Grid grid) {
    return of((InternalRow) operands, grid);
  }

  @Override
  public Object ofNull() {
    return false;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return call(context, result, "boolean", "false");
  }

  @Override
  public Expression with(Expression operands, Grids newGrids) {
    return new InWantedWindow(operands, newGrids, condition, readsKeys);
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public String prettyName() {
    return "sash_in_wanted_window";
  }

  /** One task's tests. A verdict that depends on the slice alone is reached once. */
  private final class Search {
    private final BasePredicate predicate = Predicate$.MODULE$.create(condition);
    private final WindowRow bounds = new WindowRow();
    private final JoinedRow joined = new JoinedRow();
    private final @Nullable Verdict[] recent = new Verdict[REMEMBERED];

    @SuppressWarnings("ReferenceEquality") // A task has one grid for each zone.
    boolean wanted(InternalRow operands, Grid grid) {
      if (readsKeys) {
        return anyPasses(operands, grid);
      }
      long slice = operands.getLong(0);
      int place = Murmur3_x86_32.hashLong(slice, 0) & (REMEMBERED - 1);
      Verdict verdict = recent[place];
      if (verdict == null || verdict.slice != slice || verdict.grid != grid) {
        verdict = new Verdict(grid, slice, anyPasses(operands, grid));
        recent[place] = verdict;
      }
      return verdict.wanted;
    }

    private boolean anyPasses(InternalRow operands, Grid grid) {
      long slice = operands.getLong(0);
      long first = grid.first(slice);
      for (long window = grid.last(slice); window >= first; window--) {
        if (predicate.eval(joined.apply(bounds.of(grid, window), operands))) {
          return true;
        }
      }
      return false;
    }
  }
}
