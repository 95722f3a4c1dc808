package dev.sash.catalyst.shim;

import java.lang.reflect.Constructor;
import java.util.Collections;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Spark's rule for common table expressions, which gains an option in most versions. */
public final class CommonTables {
  private CommonTables() {}

  /** Inlines those that the optimiser would: every option is off. */
  public static LogicalPlan inlined(LogicalPlan plan) {
    Constructor<?> constructor = InlineCTE.class.getConstructors()[0];
    Object[] options = Collections.nCopies(constructor.getParameterCount(), false).toArray();
    try {
      return ((InlineCTE) constructor.newInstance(options)).apply(plan);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot make this Spark's InlineCTE", failure);
    }
  }
}
