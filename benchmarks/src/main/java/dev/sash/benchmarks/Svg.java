package dev.sash.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A chart's picture. */
final class Svg {
  private final List<String> parts = new ArrayList<>();

  Svg(int height, String title) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='%s' font-family='sans-serif' font-size='13'>"
            .formatted(height));
    add("<rect width='100%' height='100%' fill='white'/>");
    text(20, 23, "font-size='15'", title);
  }

  void add(String element) {
    parts.add(element);
  }

  void text(int x, int y, String attributes, String text) {
    add("<text x='%s' y='%s' %s>%s</text>".formatted(x, y, attributes, text));
  }

  void write(Path file) {
    try {
      Files.writeString(file, String.join("\n", parts) + "\n</svg>\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
