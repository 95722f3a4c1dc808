package dev.sash.custom.exec;

import java.util.Map;

/**
 * What the query gives a call, in the words of {@link ManifestText}. A {@link Program} knows only
 * ordinals and types.
 *
 * @param inputs the time, then the columns that the function reads
 * @param options those of every function in the other three
 */
public record QueryText(
    String keys, String inputs, String aggregates, Map<String, String> options) {}
