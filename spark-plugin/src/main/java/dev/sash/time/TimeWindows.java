package dev.sash.time;

import dev.sash.catalyst.PhysicalRules;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Adds time windows to a session. */
public final class TimeWindows {
  private TimeWindows() {}

  public static void install(SparkSessionExtensions extensions) {
    register(extensions, FunctionDescriptions.WINDOW, WindowCalls::window);
    register(extensions, FunctionDescriptions.CUMULATE_WINDOW, WindowCalls::cumulateWindow);
    extensions.injectResolutionRule(session -> new ResolveTimeWindows());
    extensions.injectPreCBORule(session -> new SliceAggregates());
    extensions.injectPlannerStrategy(session -> new SliceStrategy());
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
