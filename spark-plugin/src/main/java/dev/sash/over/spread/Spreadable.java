package dev.sash.over.spread;

import dev.sash.catalyst.Scala;
import dev.sash.function.Kind;
import dev.sash.over.call.Call;
import dev.sash.over.call.HasHalo;
import dev.sash.over.frame.Frame;
import dev.sash.over.plan.Admission;
import dev.sash.settings.Switches;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/** Which calls can be evaluated from a halo and a carry. */
final class Spreadable {
  static final String CHANGING_INPUT =
      "its input may have other rows if a lost executor's part is computed again";

  private Spreadable() {}

  static Optional<String> whyNot(Seq<NamedExpression> results, SQLConf conf) {
    if (!Switches.WINDOW_SORT.get(conf)) {
      return Optional.of("Sash's sort is off");
    }
    return Call.in(Scala.list(results)).stream()
        .flatMap(call -> whyNot(call, conf).map(why -> call.describe() + " " + why).stream())
        .findFirst();
  }

  static String reason(String why) {
    return "A window is not spread over tasks: " + why + ".";
  }

  private static Optional<String> whyNot(Call call, SQLConf conf) {
    Kind kind = call.kind();
    Optional<String> refusal = new Admission(conf).refusal(call);
    if (refusal.isPresent()) {
      return Optional.of("stays on Spark, as " + refusal.get());
    } else if (!call.window().deterministic() || SubqueryExpression.hasSubquery(call.window())) {
      return Optional.of("cannot be evaluated twice");
    } else if (!call.frame().isPlain()) {
      return Optional.of("has GROUPS or EXCLUDE");
    } else if (kind.isRanking() || kind == Kind.OFFSET || call.function() instanceof HasHalo) {
      return Optional.empty();
    }
    Frame frame = call.frame();
    boolean fromStart = frame.lower() instanceof UnboundedPreceding$;
    boolean toEnd = frame.upper() instanceof UnboundedFollowing$;
    if (kind == Kind.NTH_VALUE) {
      return toEnd && !frame.byRows() && !(frame.lower() instanceof SpecialFrameBoundary)
          ? Optional.of("may lie any number of rows ahead")
          : Optional.empty();
    } else if (!kind.isAggregate()) {
      return Optional.of("may need any row");
    } else if (!fromStart && kind == Kind.CORRELATION && conf.ansiEnabled()) {
      return Optional.of("may divide by zero in a part of a frame");
    }
    return (fromStart || toEnd) && !call.hasSmallBuffer()
        ? Optional.of("has no small summary of many rows")
        : Optional.empty();
  }
}
