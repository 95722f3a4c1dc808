package dev.sash.over.stream;

import dev.sash.catalyst.error.Errors;
import dev.sash.catalyst.shim.CommonTables;
import dev.sash.stream.StatefulNodes;
import dev.sash.stream.manifest.Resumption;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisHelper;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.streaming.OutputMode;

/**
 * Replaces a stream's windows by stateful operators. It works on the analysed query, so that what
 * they store does not depend on the optimiser, and so prunes their columns itself.
 *
 * <p>Spark gives an operator's readers the watermark that it had itself, but a row whose frame ends
 * later is emitted later. So the whole stream's watermark is delayed by that wait, and the window
 * runs its own clock that much ahead: it drops and emits the same rows, and the watermark is true.
 */
public final class PlanStreamWindows {
  private final StoredWindows stored;
  private long longestHeadStart;

  private PlanStreamWindows(StoredWindows stored) {
    this.stored = stored;
  }

  /** For the plan that EXPLAIN shows of a stream which has not started. */
  public static Rule<LogicalPlan> forExplaining() {
    return new Rule<>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        return plan.isStreaming() ? in(plan, OutputMode.Append(), () -> Resumption.NONE) : plan;
      }
    };
  }

  static LogicalPlan in(LogicalPlan query, OutputMode mode, Supplier<Resumption> manifest) {
    if (!hasWindows(query)) {
      return query;
    } else if (!mode.equals(OutputMode.Append())) {
      throw Errors.analysis(
          "OVER on a stream emits each row once, so it needs the output mode append, not %s."
              .formatted(mode.toString().toLowerCase(Locale.ROOT)));
    }
    return AnalysisHelper.allowInvokingTransformsInAnalyzer(
        () -> {
          LogicalPlan inlined = CommonTables.inlined(query);
          PlanStreamWindows planner =
              new PlanStreamWindows(new StoredWindows(manifest.get(), inlined));
          LogicalPlan planned = planner.plan(inlined, Readers.ofAll(inlined, false));
          return planner.longestHeadStart > 0
              ? StatefulNodes.delayedBy(planner.longestHeadStart, planned)
              : planned;
        });
  }

  private static boolean hasWindows(LogicalPlan plan) {
    return plan.exists(StreamFence.class::isInstance);
  }

  private LogicalPlan plan(LogicalPlan operator, Readers readers) {
    if (readers.headStart() == 0 && !hasWindows(operator)) {
      return operator;
    }
    Optional<WindowChain> chain = WindowChain.from(operator);
    if (chain.isPresent()) {
      return chain.get().plan(readers, stored, this::planInput);
    } else if (operator.children().isEmpty()) {
      // A leaf may stand for operators that hold rows back.
      Objects.requireNonNull(readers.below(operator, operator));
    }
    return operator.mapChildren(
        child ->
            plan(
                child,
                child instanceof CTERelationDef
                    ? Readers.ofAll(child, true)
                    : readers.below(operator, child)));
  }

  private LogicalPlan planInput(LogicalPlan input, Readers readers) {
    longestHeadStart = Math.max(longestHeadStart, readers.headStart());
    return plan(input, readers);
  }
}
