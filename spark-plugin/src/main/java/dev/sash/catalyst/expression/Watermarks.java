package dev.sash.catalyst.expression;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.unsafe.types.CalendarInterval;

/** The mark that {@code withWatermark} leaves in a column's metadata. */
public final class Watermarks {
  private static final String DELAY = EventTimeWatermark.delayKey();

  private Watermarks() {}

  public static boolean isMarked(Expression value) {
    return value instanceof Attribute column && column.metadata().contains(DELAY);
  }

  /** Metadata that has the value's mark, if any, and nothing else. */
  public static Metadata markOf(Expression value) {
    return value instanceof Attribute column && isMarked(column)
        ? new MetadataBuilder().putLong(DELAY, column.metadata().getLong(DELAY)).build()
        : Metadata.empty();
  }

  public static Attribute unmarked(Attribute column) {
    return column.withMetadata(
        new MetadataBuilder().withMetadata(column.metadata()).remove(DELAY).build());
  }

  public static CalendarInterval delayOf(Attribute marked) {
    return new CalendarInterval(
        0, 0, TimeUnit.MILLISECONDS.toMicros(marked.metadata().getLong(DELAY)));
  }
}
