package dev.sash.generator;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Random choices that can be taken back one at a time. Each has a path, and depends only on that
 * path and the seed. A choice under a <i>plain</i> path is the first on offer, so offer the
 * simplest first: a failing query is reduced by making ever more paths plain.
 */
final class Dice {
  private final long seed;
  private final String path;
  private final Set<String> plain;
  private final Set<String> used;
  private int choices;

  Dice(long seed, Set<String> plain) {
    this(seed, "", plain, new LinkedHashSet<>());
  }

  private Dice(long seed, String path, Set<String> plain, Set<String> used) {
    this.seed = seed;
    this.path = path;
    this.plain = plain;
    this.used = used;
  }

  /** The dice of one part, whose choices do not move those of the other parts. */
  Dice part(String name) {
    String below = path + name + "/";
    used.add(below);
    return new Dice(seed, below, plain, used);
  }

  /** Between none and {@code most} parts, each there or not by a choice of its own. */
  List<Dice> parts(String name, int most, int percent) {
    return IntStream.range(0, most)
        .mapToObj(index -> part(name + index))
        .filter(part -> part.chance(percent))
        .toList();
  }

  boolean chance(int percent) {
    String choice = next();
    return !isPlain(choice) && Math.floorMod(hash(choice), 100) < percent;
  }

  /** The pick stays the same when another option goes. */
  <T> T pick(List<T> options) {
    String choice = next();
    return isPlain(choice)
        ? options.get(0)
        : Collections.max(options, Comparator.comparingLong(option -> hash(choice + option)));
  }

  @SafeVarargs
  final <T> T oneOf(T... options) {
    return pick(List.of(options));
  }

  /** A name for a column, which no other part gives. */
  String name(String prefix) {
    return prefix + Integer.toString(Math.floorMod(hash(path), 36 * 36 * 36 * 36 * 36), 36);
  }

  /** The paths so far that are not plain, each before those under it. */
  List<String> reducible() {
    return used.stream().filter(each -> !isPlain(each)).toList();
  }

  private String next() {
    String choice = path + choices++ + "/";
    used.add(choice);
    return choice;
  }

  private boolean isPlain(String choice) {
    return plain.stream().anyMatch(choice::startsWith);
  }

  private long hash(String text) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + text.hashCode()).nextLong();
  }
}
