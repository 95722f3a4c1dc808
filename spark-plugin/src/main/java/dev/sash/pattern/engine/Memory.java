package dev.sash.pattern.engine;

import dev.sash.sliding.MemoryBudget;
import dev.sash.sliding.Pages;

/** Where a search keeps what grows with a match. */
public interface Memory {
  Pages pages();

  /** For a structure that cannot spill. The error for a lack of memory names it. */
  MemoryBudget budget(String owner);
}
