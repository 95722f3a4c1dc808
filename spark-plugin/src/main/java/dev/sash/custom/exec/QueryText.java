package dev.sash.custom.exec;

/**
 * What the query gives a call, in the words of {@link ManifestText}. A {@link Program} knows only
 * ordinals and types.
 *
 * @param inputs the time, then the columns that the function reads
 */
public record QueryText(String keys, String inputs, String aggregates) {}
