package dev.sash.pattern.engine;

import dev.sash.pattern.match.Trail;

/** From where terms see the match. */
final class Viewpoint {
  /** The position of the partition's first row. */
  long firstRow;

  /** The position of the row that is being tried or given out, or -1 in an empty match. */
  long current;

  /** The depth of the row that an aggregate is taking. */
  long aggregated;

  long matchNumber;

  /** Set by a term that needed a row which may yet come. */
  boolean lacksRow;

  /** How many of the trail's rows are seen from a place. */
  long seen(Place place, Trail trail) {
    return place.isFinal() || current < 0 ? trail.length() : current - trail.start() + 1;
  }
}
