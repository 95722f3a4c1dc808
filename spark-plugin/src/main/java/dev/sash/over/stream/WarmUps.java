package dev.sash.over.stream;

import java.io.Serializable;
import java.util.Map;

/**
 * What a window's state lacks, because its query was changed.
 *
 * @param since for each layout that added what the stored rows could not answer: the time up to
 *     which rows had come out
 * @param forgottenUntil keys whose rows all lay before this time may have been forgotten, as every
 *     frame was bounded then
 */
record WarmUps(Map<Integer, Long> since, long forgottenUntil) implements Serializable {
  static final long NOTHING_FORGOTTEN = -2 * Extent.UNBOUNDED;
  static final WarmUps NONE = new WarmUps(Map.of(), NOTHING_FORGOTTEN);
}
