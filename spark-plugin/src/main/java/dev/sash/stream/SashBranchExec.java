package dev.sash.stream;

import org.apache.spark.sql.execution.SparkPlan;

/** Passes its rows on. Its number makes one branch of a plan differ from another just like it. */
public final class SashBranchExec extends PassingExec {

  public SashBranchExec(int number, SparkPlan child) {
    super(number, child);
  }
}
