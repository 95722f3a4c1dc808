package dev.sash.time;

import dev.sash.catalyst.PhysicalRules;
import dev.sash.time.call.FunctionDescriptions;
import dev.sash.time.call.ResolveTimeWindows;
import dev.sash.time.call.TimeWindowCalls;
import dev.sash.time.slicing.PlanSlices;
import dev.sash.time.slicing.SliceAggregates;
import dev.sash.time.slicing.SliceStreams;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Adds time windows to a session. */
public final class TimeExtensions {
  private TimeExtensions() {}

  public static void install(SparkSessionExtensions extensions) {
    register(extensions, FunctionDescriptions.WINDOW, TimeWindowCalls::window);
    register(extensions, FunctionDescriptions.CUMULATE_WINDOW, TimeWindowCalls::cumulateWindow);
    extensions.injectResolutionRule(session -> new ResolveTimeWindows());
    extensions.injectPreCBORule(session -> new SliceAggregates());
    extensions.injectPlannerStrategy(session -> new PlanSlices());
    PhysicalRules.inject(extensions, new SliceStreams());
  }

  private static void register(
      SparkSessionExtensions extensions,
      ExpressionInfo description,
      Function1<Seq<Expression>, Expression> builder) {
    extensions.injectFunction(
        new Tuple3<>(new FunctionIdentifier(description.getName()), description, builder));
  }
}
