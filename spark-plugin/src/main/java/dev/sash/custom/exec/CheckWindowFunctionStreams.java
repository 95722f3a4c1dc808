package dev.sash.custom.exec;

import dev.sash.api.Arguments;
import dev.sash.api.Constant;
import dev.sash.api.Parameter;
import dev.sash.custom.codec.FunctionClass;
import dev.sash.stream.manifest.ManifestCheck;
import dev.sash.stream.manifest.ManifestEntry;
import dev.sash.stream.manifest.ManifestOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Refuses to start a stream whose user-defined windows cannot use its state store or its
 * checkpoint.
 */
public final class CheckWindowFunctionStreams extends ManifestCheck {
  private static final int FORMAT = 4;

  /** What the part of a pinned constant starts with. Those came with format 4. */
  private static final String CONSTANT = "constant ";

  /** The format that added each part, apart from the options of functions, which came with 3. */
  private static final Map<String, Integer> ADDED_IN =
      Map.of("keys", 2, "time and arguments", 2, "aggregates", 2, "session time zone", 3);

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
    // Nothing tells whether a function reads it.
    meaning.put("session time zone", ManifestOptions.zone(program.invocation().zone()));
    meaning.putAll(query.options());
    Arguments arguments = program.invocation().bind(function);
    for (Parameter parameter : function.signature().parameters()) {
      if (parameter instanceof Constant<?> constant && constant.isPinned()) {
        Object value = arguments.get(constant);
        meaning.put(
            CONSTANT + constant.name(),
            value instanceof Optional<?> given
                ? given.map(String::valueOf).orElse("none")
                : value.toString());
      }
    }
    return new ManifestEntry(function.name(), meaning);
  }

  @Override
  protected List<ManifestEntry> callsIn(LogicalPlan query, int listedAs) {
    return ofProcessors(
        query, StreamProcessor.class, (processor, operator) -> processor.manifestEntry);
  }

  @Override
  protected boolean records(int storedFormat, String part) {
    return storedFormat >= ADDED_IN.getOrDefault(part, part.startsWith(CONSTANT) ? 4 : 1);
  }

  @Override
  protected boolean mayChange(String part, String before, String now) {
    // A release, or a class's author, may pin a constant or set it free.
    return part.startsWith(CONSTANT)
        && (before.equals(ManifestEntry.NONE) || now.equals(ManifestEntry.NONE));
  }

  @Override
  protected boolean releasedRowsAtWatermark(int storedFormat) {
    return storedFormat < 3;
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
