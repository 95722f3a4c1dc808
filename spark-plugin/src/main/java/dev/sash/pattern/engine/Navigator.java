package dev.sash.pattern.engine;

import dev.sash.pattern.match.Members;
import dev.sash.pattern.match.Trail;

/** Finds the row at a place. */
final class Navigator {
  /** Before every row of every partition. */
  static final long NO_ROW = -1;

  private final Place place;
  private final boolean isRelative;
  private final Viewpoint viewpoint;
  private final Trail trail;
  private final Members members;

  Navigator(Place place, Viewpoint viewpoint, Trail trail) {
    this.place = place;
    this.isRelative = place.isRelative();
    this.viewpoint = viewpoint;
    this.trail = trail;
    this.members = trail.of(place.variables());
  }

  /** Its position, which may lie outside the partition. */
  long find() {
    if (isRelative) {
      return viewpoint.current < 0 ? NO_ROW : viewpoint.current + place.moved();
    } else if (place.from() == Place.From.EACH) {
      return trail.start() + viewpoint.aggregated;
    }
    long count = count();
    if (place.skipped() >= count) {
      return NO_ROW;
    }
    long index = place.from() == Place.From.FIRST ? place.skipped() : count - 1 - place.skipped();
    return trail.start() + members.depth(index) + place.moved();
  }

  /** How many rows its variables have taken. */
  long count() {
    return members.countAmong(viewpoint.seen(place, trail));
  }
}
