package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The signatures of Spark's class, for javac alone: no class file is made of this. Scala left the
 * generic types out of the real one's final methods, so javac refuses every class that extends it.
 */
public abstract class Exchange extends SparkPlan implements UnaryExecNode {
  @Override
  public final native Seq<SparkPlan> children();

  @Override
  public final native SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children);

  @Override
  public final native SparkPlan mapChildren(scala.Function1<SparkPlan, SparkPlan> rewrite);

  @Override
  public native Seq<Attribute> output();

  @Override
  public native String verboseStringWithOperatorId();
}
