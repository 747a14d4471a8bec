package dev.rollcall.cli.report;

import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * One topic across the fleet, for {@code topic.html}. Jobs that read the same partitions share a
 * row.
 */
@RequiredArgsConstructor
final class TopicSection {
  private static final int ROWS_UNFOLDED = 12;
  private static final int NAMES_UNFOLDED = 2;

  /** A wider topic is drawn by a sample of its partitions. */
  private static final int MAX_CELLS = 200;

  private final TopicStatus topic;
  private final boolean namesCluster;

  /** Each job's place on the page. */
  private final Map<String, Integer> ranks;

  @RequiredArgsConstructor
  static final class Row {
    final @Nullable String alarm;
    final Iterable<Folded> links;
    final List<Bars.Segment> segments;
    final String partitions;
  }

  @RequiredArgsConstructor
  static final class Link {
    final int rank;
    final String name;
  }

  String name() {
    return topic.newest.topic;
  }

  String details() {
    return (topic.count == 0 ? "" : Words.count(topic.count, "partition"))
        + (namesCluster ? " on " + topic.newest.cluster : "");
  }

  List<Row> alarms() {
    List<Row> alarms = new ArrayList<>();
    if (!topic.unread.isEmpty()) {
      alarms.add(
          row(
              "No recorded job reads",
              Collections.emptyList(),
              Words.ranges(topic.unread),
              n -> topic.unread.contains(n) ? "nobody" : "gap"));
    }
    if (!topic.overlap.isEmpty()) {
      alarms.add(
          row(
              "Shares overlap:",
              topic.overlapping,
              Words.ranges(topic.overlap),
              n -> topic.overlap.contains(n) ? "twice" : "gap"));
    }
    return alarms;
  }

  Iterable<Folded> rows() {
    return Folded.after(
        ROWS_UNFOLDED, "row", topic.jobs.entrySet(), each -> row(each.getKey(), each.getValue()));
  }

  private Row row(TopicStatus.Part part, List<String> jobs) {
    if (part.subscribes) {
      return row(null, jobs, "all, by its group", number -> "read");
    }
    if (!part.isKnown()) {
      return row(null, jobs, "not known", number -> "gap");
    }
    Set<Integer> added =
        part.held.stream().filter(n -> !part.own.contains(n)).collect(Collectors.toSet());
    String text =
        (part.held.isEmpty() ? "none" : Words.ranges(part.held))
            + (part.hasShare
                ? ", its share"
                : added.isEmpty() ? "" : " (" + Words.ranges(added) + " added)");
    return row(
        null, jobs, text, n -> added.contains(n) ? "added" : part.own.contains(n) ? "read" : "gap");
  }

  private Row row(
      @Nullable String alarm, Collection<String> jobs, String text, IntFunction<String> kindOf) {
    int cells = Math.min(topic.count, MAX_CELLS);
    List<String> kinds =
        IntStream.range(0, cells)
            .mapToObj(cell -> kindOf.apply((int) ((long) cell * topic.count / cells)))
            .collect(Collectors.toList());
    List<Bars.Segment> segments = new ArrayList<>();
    int from = 0;
    for (int cell = 1; cell <= cells; cell++) {
      if (cell == cells || !kinds.get(cell).equals(kinds.get(from))) {
        segments.add(new Bars.Segment(kinds.get(from), (double) (cell - from) / cells));
        from = cell;
      }
    }
    return new Row(
        alarm,
        Folded.after(NAMES_UNFOLDED, "job", jobs, job -> new Link(ranks.getOrDefault(job, 0), job)),
        segments,
        text);
  }
}
