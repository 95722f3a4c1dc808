package dev.sash.benchmarks;

import static java.util.stream.Collectors.joining;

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

  /** Whether no point was skipped. */
  boolean isWhole() {
    return lines.values().stream().flatMap(List::stream).noneMatch(each -> Double.isNaN(each.y()));
  }

  String svg() {
    List<String> parts = new ArrayList<>();
    parts.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='385'"
            + " font-family='sans-serif' font-size='13'>");
    parts.add("<rect width='100%' height='100%' fill='white'/>");
    parts.add(text(LEFT, TOP - 22, "font-size='15'", title + ", in " + verticalLabel));
    parts.add(text((LEFT + RIGHT) / 2, BOTTOM + 42, "text-anchor='middle'", horizontalLabel));
    for (int decade = 0; decade <= horizontalDecades; decade++) {
      parts.add(text(x(decade), BOTTOM + 20, "text-anchor='middle'", power(decade)));
    }
    for (int decade = 0; decade <= verticalDecades; decade++) {
      parts.add("<path d='M%s %sH%s' stroke='#ddd'/>".formatted(LEFT, y(decade), RIGHT));
      parts.add(text(LEFT - 8, y(decade) + 4, "text-anchor='end'", power(decade)));
    }
    Iterator<String> colours = COLOURS.iterator();
    lines.forEach((name, points) -> parts.add(line(name, points, colours.next())));
    parts.add("</svg>\n");
    return String.join("\n", parts);
  }

  private String line(String name, List<Point> points, String colour) {
    String path =
        points.stream().map(each -> x(each.x()) + "," + y(each.y())).collect(joining(" "));
    Point last = points.get(points.size() - 1);
    return "<polyline points='%s' fill='none' stroke='%s' stroke-width='2.5'/>\n%s"
        .formatted(
            path, colour, text(x(last.x()) + 8, y(last.y()) + 4, "fill='" + colour + "'", name));
  }

  private int x(double logarithm) {
    return (int) (LEFT + (RIGHT - LEFT) * logarithm / horizontalDecades);
  }

  private int y(double logarithm) {
    return (int) (BOTTOM - (BOTTOM - TOP) * logarithm / verticalDecades);
  }

  private static String text(int x, int y, String attributes, String text) {
    return "<text x='%s' y='%s' %s>%s</text>".formatted(x, y, attributes, text);
  }

  private static String power(int decade) {
    return String.format(Locale.ROOT, "%,.0f", Math.pow(10, decade));
  }
}
