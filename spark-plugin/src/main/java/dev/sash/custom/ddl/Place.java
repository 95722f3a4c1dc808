package dev.sash.custom.ddl;

import dev.sash.custom.codec.Definition;

/** Where the function of one name and scope is kept. */
interface Place {
  boolean holdsWindowFunction();

  /** Whether a function of another kind has the name, so that no window function may. */
  boolean holdsOtherFunction();

  void put(Definition definition);

  void remove();
}
