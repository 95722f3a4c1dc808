package dev.sash.function;

/** A function of Sash's own, which lies above the table of {@link Traits} and brings its row. */
public interface HasTraits {
  Traits traits();
}
