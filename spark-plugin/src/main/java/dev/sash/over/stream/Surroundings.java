package dev.sash.over.stream;

import java.util.Optional;

/**
 * How a window lies in its query and in its checkpoint.
 *
 * @param passesRowsOn see {@link WantedWindow}
 * @param stored the window that it continues
 */
record Surroundings(
    Readers readers,
    long headStart,
    boolean passesRowsOn,
    Optional<StoredWindow> stored,
    StoredWindows checkpoint) {}
