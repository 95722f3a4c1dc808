package dev.sash.time.slicing;

/** Says why an aggregation must go on reading a copy of each row for each of its windows. */
final class CannotSlice extends Exception {
  private static final long serialVersionUID = 1L;

  CannotSlice(String reason) {
    super(
        "Each row is copied into all its time windows, because " + reason + ".",
        null,
        false,
        false);
  }

  static CannotSlice withoutZone() {
    return new CannotSlice("the zone differs from row to row, and is not one of the groups");
  }
}
