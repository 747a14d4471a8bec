package dev.rollcall.cli.report;

import dev.rollcall.model.findings.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Draws one topic: a bar per partition, all on one scale. */
final class Bars {
  private static final int MAX_BARS = 64;
  private static final String[] PARTS = {"read", "expired", "skipped", "waiting"};

  private Bars() {}

  static void draw(Html html, String topic, Collection<OffsetCounts> partitions) {
    List<OffsetCounts> shown =
        partitions.stream()
            .sorted(
                Comparator.comparing((OffsetCounts counted) -> counted.isRead)
                    .thenComparing(counted -> -counted.unread()))
            .limit(MAX_BARS)
            .sorted(Comparator.comparing(counted -> counted.partition))
            .collect(Collectors.toList());
    double scale =
        shown.stream().mapToDouble(counted -> counted.read + counted.unread()).max().orElse(0);
    html.add("<table class=\"bars\"><tr><th colspan=\"2\">{}</th>", topic);
    for (String part : PARTS) {
      html.add("<th class=\"n\"><i class=\"key {}\"></i>{}</th>", part, part);
    }
    html.add("</tr>");
    shown.forEach(counted -> drawRow(html, counted, scale));
    html.add("</table>");
    if (shown.size() < partitions.size()) {
      String all = Words.count(partitions.size(), "partition");
      html.add("<p class=\"quiet\">These are the {} worst of {}.</p>", shown.size(), all);
    }
  }

  static void drawPart(Html html, String part, long count, double scale) {
    if (count > 0) {
      String percent = String.format(Locale.ROOT, "%.2f", 100.0 * count / scale);
      html.add("<i class=\"{}\" style=\"width:{}%\"></i>", part, percent);
    }
  }

  private static void drawRow(Html html, OffsetCounts counted, double scale) {
    long[] counts = {counted.read, counted.expired, counted.skipped, counted.waiting};
    html.add("<tr><td class=\"partition\">{}", counted.partition);
    html.add(counted.isRead ? "</td>" : "<b>not read</b></td>");
    html.add("<td class=\"track\"><div class=\"bar\">");
    for (int part = 0; part < PARTS.length; part++) {
      drawPart(html, PARTS[part], counts[part], scale);
    }
    html.add("</div></td>");
    for (long count : counts) {
      html.add("<td class=\"n\">{}</td>", Words.number(count));
    }
    html.add("</tr>");
  }
}
