package dev.sash.custom.exec;

import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.catalyst.shim.major.StatefulOperators;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.stream.ManifestCheck;
import dev.sash.stream.ManifestEntry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Refuses to start a stream whose window functions cannot use its state store or its checkpoint.
 */
public final class CheckWindowFunctionStreams extends ManifestCheck {
  /** Format 1 lacks the parts that come from {@link QueryText}. */
  private static final int FORMAT = 2;

  public CheckWindowFunctionStreams(SparkSession session) {
    super(session, "window function", FORMAT);
  }

  static ManifestEntry entry(Program program, FunctionClass function, QueryText query) {
    Map<String, String> meaning = new LinkedHashMap<>();
    meaning.put("class", function.function().getClass().getName());
    meaning.put("state version", String.valueOf(function.signature().stateVersion()));
    meaning.put("state", function.state().type().catalogString());
    meaning.put("clock", program.clock().name());
    meaning.put("key", program.key().catalogString());
    meaning.put(
        "list of columns read",
        function.signature().parameters().stream()
            .filter(parameter -> !(parameter instanceof Constant))
            .map(Parameter::name)
            .toList()
            .toString());
    meaning.put("list of aggregates", program.aggregates().toString());
    meaning.put("row", program.row().catalogString());
    meaning.put("keys", query.keys());
    meaning.put("time and arguments", query.inputs());
    meaning.put("aggregates", query.aggregates());
    return new ManifestEntry(function.name(), meaning);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan operator) {
    return StatefulOperators.processorOf(operator).orElse(null) instanceof StreamProcessor processor
        ? List.of(processor.manifestEntry)
        : List.of();
  }

  @Override
  protected void checkFirstStart(List<ManifestEntry> calls) {
    requireRocksDb("window function `" + calls.get(0).function() + "`");
  }

  @Override
  protected String subject(ManifestEntry call) {
    return super.subject(call) + " (" + call.meaning().get("class") + ")";
  }
}
