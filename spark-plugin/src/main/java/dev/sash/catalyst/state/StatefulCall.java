package dev.sash.catalyst.state;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The parts of a logical operator that runs a processor.
 *
 * @param grace the microseconds by which the first column of a row is later than its time
 * @param keyReader makes the processor's key from the columns {@code key}
 * @param row the columns of the processor's rows
 * @param result the operator's one column, which holds the processor's results
 */
public record StatefulCall(
    RowProcessor processor,
    long grace,
    Expression keyReader,
    List<Attribute> key,
    List<Attribute> row,
    Attribute result,
    LogicalPlan child) {}
