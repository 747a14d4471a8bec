package dev.rollcall.report;

import dev.rollcall.findings.Words;
import dev.rollcall.model.PartitionState;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Draws one topic: a bar per partition, all on one scale. */
final class Bars {
  private static final int MOST_BARS = 64;

  private Bars() {}

  static void draw(Html html, String topic, Collection<PartitionState> partitions) {
    List<PartitionState> shown =
        partitions.stream()
            .sorted(
                Comparator.comparing((PartitionState state) -> state.offset() != null)
                    .thenComparing(state -> -unread(state)))
            .limit(MOST_BARS)
            .sorted(Comparator.comparing(PartitionState::partition))
            .collect(Collectors.toList());
    double scale = shown.stream().mapToDouble(state -> read(state) + unread(state)).max().orElse(0);
    html.add("<table class=\"bars\"><tr><th colspan=\"2\">{}</th>", topic);
    for (String part : Arrays.asList("read", "expired", "waiting")) {
      html.add("<th class=\"n\"><i class=\"key {}\"></i>{}</th>", part, part);
    }
    html.add("</tr>");
    for (PartitionState state : shown) {
      drawRow(html, state, scale);
    }
    html.add("</table>");
    if (shown.size() < partitions.size()) {
      html.add(
          "<p class=\"quiet\">These are the {} worst of {}.</p>",
          shown.size(),
          Words.count(partitions.size(), "partition"));
    }
  }

  private static void drawRow(Html html, PartitionState state, double scale) {
    html.add("<tr><td class=\"partition\">{}", state.partition().number());
    html.add(state.offset() == null ? "<b>not read</b></td>" : "</td>");
    html.add("<td class=\"track\"><div class=\"bar\">");
    drawPart(html, "read", read(state), scale);
    drawPart(html, "expired", state.expired(), scale);
    drawPart(html, "waiting", state.waiting(), scale);
    html.add("</div></td>");
    for (long count : new long[] {read(state), state.expired(), state.waiting()}) {
      html.add("<td class=\"n\">{}</td>", Words.number(count));
    }
    html.add("</tr>");
  }

  private static void drawPart(Html html, String part, long count, double scale) {
    if (count > 0) {
      String percent = String.format(Locale.ROOT, "%.2f", 100.0 * count / scale);
      html.add("<i class=\"{}\" style=\"width:{}%\"></i>", part, percent);
    }
  }

  private static long read(PartitionState state) {
    Long offset = state.offset();
    return offset == null ? 0 : Math.max(0, Math.min(offset, state.bounds().end()));
  }

  static double unread(PartitionState state) {
    return (double) state.waiting() + state.expired();
  }
}
