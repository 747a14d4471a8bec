package dev.rollcall.cli.report;

import dev.rollcall.model.findings.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** The page's view by topic. Jobs that read the same partitions share a row. */
@RequiredArgsConstructor
final class TopicSection {
  private static final int TOPICS_UNFOLDED = 3;
  private static final int ROWS_UNFOLDED = 12;
  private static final int NAMES_UNFOLDED = 2;

  /** A wider topic is drawn by a sample of its partitions. */
  private static final int MAX_CELLS = 200;

  private final Html html;

  /** Each job's place on the page. */
  private final Map<String, Integer> ranks;

  void draw(List<TopicStatus> topics) {
    Map<String, Long> namesakes =
        topics.stream().collect(Collectors.groupingBy(t -> t.newest.topic, Collectors.counting()));
    html.folding(
        topics,
        TOPICS_UNFOLDED,
        "topic",
        topic -> draw(topic, namesakes.getOrDefault(topic.newest.topic, 0L) > 1));
  }

  private void draw(TopicStatus topic, boolean namesCluster) {
    String size = topic.count == 0 ? "" : Words.count(topic.count, "partition");
    String place = namesCluster ? " on " + topic.newest.cluster : "";
    html.add("<div class=\"topic\"><h3>{}", topic.newest.topic);
    html.add("<span class=\"quiet\">{}</span></h3>", size + place);
    if (!topic.unread.isEmpty()) {
      html.add("<div class=\"row alarm\"><div>No recorded job reads</div>");
      strip(topic, Words.ranges(topic.unread), n -> topic.unread.contains(n) ? "nobody" : "gap");
    }
    if (!topic.overlap.isEmpty()) {
      html.add("<div class=\"row alarm\"><div>Shares overlap:");
      names(topic.overlapping);
      html.add("</div>");
      strip(topic, Words.ranges(topic.overlap), n -> topic.overlap.contains(n) ? "twice" : "gap");
    }
    html.folding(
        topic.jobs.entrySet(),
        ROWS_UNFOLDED,
        "row",
        row -> row(topic, row.getKey(), row.getValue()));
    html.add("</div>");
  }

  private void row(TopicStatus topic, TopicStatus.Part part, List<String> jobs) {
    html.add("<div class=\"row\"><div>");
    names(jobs);
    html.add("</div>");
    if (part.subscribes) {
      strip(topic, "all, by its group", number -> "read");
    } else if (!part.isKnown()) {
      strip(topic, "not known", number -> "gap");
    } else {
      Set<Integer> added =
          part.held.stream().filter(n -> !part.own.contains(n)).collect(Collectors.toSet());
      String text =
          (part.held.isEmpty() ? "none" : Words.ranges(part.held))
              + (part.hasShare
                  ? ", its share"
                  : added.isEmpty() ? "" : " (" + Words.ranges(added) + " added)");
      strip(topic, text, n -> added.contains(n) ? "added" : part.own.contains(n) ? "read" : "gap");
    }
  }

  private void names(Collection<String> jobs) {
    html.folding(
        jobs,
        NAMES_UNFOLDED,
        "job",
        job -> html.add("<a href=\"#job-{}\">{}</a>", ranks.getOrDefault(job, 0), job));
  }

  /** Ends the row. */
  private void strip(TopicStatus topic, String text, IntFunction<String> kindOf) {
    int cells = Math.min(topic.count, MAX_CELLS);
    html.add("<div class=\"bar\">");
    String kind = "";
    int length = 0;
    for (long cell = 0; cell < cells; cell++, length++) {
      String next = kindOf.apply((int) (cell * topic.count / cells));
      if (!next.equals(kind)) {
        Bars.drawPart(html, kind, length, cells);
        kind = next;
        length = 0;
      }
    }
    Bars.drawPart(html, kind, length, cells);
    html.add("</div><div>{}</div></div>", text);
  }
}
