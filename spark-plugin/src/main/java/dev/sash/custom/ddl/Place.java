package dev.sash.custom.ddl;

import dev.sash.custom.codec.Definition;
import org.apache.spark.sql.catalyst.catalog.FunctionResource;
import scala.collection.immutable.Seq;

/** Where the function of one name and scope is kept. */
interface Place {
  boolean holdsWindowFunction();

  /** Whether a function of another kind has the name, so that no user-defined window may. */
  boolean holdsOtherFunction();

  /** The resources have been loaded, and are kept for sessions that have not. */
  void put(Definition definition, Seq<FunctionResource> resources);

  void remove();
}
