package dev.sash.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lines on two logarithmic axes, as SVG. */
final class Chart {
  private static final int LEFT = 70;
  private static final int RIGHT = 560;
  private static final int TOP = 45;
  private static final int BOTTOM = 330;
  private static final List<String> COLOURS = List.of("#d55e00", "#e69f00", "#009e73", "#0072b2");

  /** The logarithms of a point. */
  private record Point(double x, double y) {}

  private final Map<String, List<Point>> lines = new LinkedHashMap<>();
  private final String title;
  private final String horizontalLabel;
  private final String verticalLabel;
  private int horizontalDecades;
  private int verticalDecades;

  Chart(String title, String horizontalLabel, String verticalLabel) {
    this.title = title;
    this.horizontalLabel = horizontalLabel;
    this.verticalLabel = verticalLabel;
  }

  /** Both axes start at 1. */
  void add(String line, double x, double y) {
    Point point = new Point(Math.log10(x), Math.log10(y));
    lines.computeIfAbsent(line, name -> new ArrayList<>()).add(point);
    horizontalDecades = Math.max(horizontalDecades, (int) Math.round(point.x()));
    verticalDecades = Math.max(verticalDecades, (int) Math.ceil(point.y()));
  }

  /** Writes nothing if a point was skipped. */
  void write(Path file) {
    if (lines.values().stream().flatMap(List::stream).anyMatch(each -> Double.isNaN(each.y()))) {
      return;
    }
    Svg svg = new Svg(385, title + ", in " + verticalLabel);
    svg.text((LEFT + RIGHT) / 2, BOTTOM + 42, "text-anchor='middle'", horizontalLabel);
    for (int decade = 0; decade <= horizontalDecades; decade++) {
      svg.text(x(decade), BOTTOM + 20, "text-anchor='middle'", power(decade));
    }
    for (int decade = 0; decade <= verticalDecades; decade++) {
      svg.add("<path d='M%s %sH%s' stroke='#ddd'/>".formatted(LEFT, y(decade), RIGHT));
      svg.text(LEFT - 8, y(decade) + 4, "text-anchor='end'", power(decade));
    }
    Iterator<String> colours = COLOURS.iterator();
    lines.forEach((name, points) -> draw(svg, name, points, colours.next()));
    svg.write(file);
  }

  private void draw(Svg svg, String name, List<Point> points, String colour) {
    String path =
        points.stream().map(each -> x(each.x()) + "," + y(each.y())).collect(joining(" "));
    Point last = points.get(points.size() - 1);
    svg.add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2.5'/>"
            .formatted(path, colour));
    svg.text(x(last.x()) + 8, y(last.y()) + 4, "fill='" + colour + "'", name);
  }

  private int x(double logarithm) {
    return (int) (LEFT + (RIGHT - LEFT) * logarithm / horizontalDecades);
  }

  private int y(double logarithm) {
    return (int) (BOTTOM - (BOTTOM - TOP) * logarithm / verticalDecades);
  }

  private static String power(int decade) {
    return String.format(Locale.ROOT, "%,.0f", Math.pow(10, decade));
  }
}
