package dev.sash.catalyst.node;

import dev.sash.catalyst.Scala;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** A physical operator written in Java. Its children are those of its arguments that are plans. */
public abstract class JavaExec extends SparkPlan implements JavaProduct {

  private final List<Object> elements;
  private final Seq<SparkPlan> children;
  private @Nullable Map<String, SQLMetric> metrics;

  /** Pass every argument of the one public constructor, in order. */
  protected JavaExec(Object... elements) {
    this.elements = JavaProduct.checked(getClass(), elements);
    this.children = elementsOf(SparkPlan.class);
  }

  protected List<Metric> shownMetrics() {
    return List.of();
  }

  protected final SQLMetric metric(Metric metric) {
    return longMetric(metric.key());
  }

  /** Most copies of a plan never run, so it registers them when they are first asked for. */
  @Override
  public final synchronized Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              shownMetrics().stream()
                  .collect(Collectors.toMap(Metric::key, each -> each.register(sparkContext()))));
    }
    return metrics;
  }

  @Override
  public final Seq<SparkPlan> children() {
    return children;
  }

  @Override
  public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> replacements) {
    return makeCopy(elementsWith(SparkPlan.class, replacements));
  }

  @Override
  public final List<Object> elements() {
    return elements;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return JavaProduct.equal(this, other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
